package storagetest

import "bytes"

// LockedRoundTrips takes what a proxy has recorded of Postgres's connections. For
// each transaction that took the revision lock or reserved revisions, it returns for how many
// round trips later commits could not end, counting the one that did so and the one that ended it.
func LockedRoundTrips(connections [][][]byte) (counts []int) {
	for _, trips := range connections {
		count, message := 0, []byte(nil)
		for _, sent := range trips {
			// The server may answer a part of a pipeline while the rest is being sent. The
			// client waits only after a Sync, a simple query or the end of its COPY.
			message = append(message, sent...)
			if message[0] != 'Q' && !bytes.HasSuffix(message, []byte("S\x00\x00\x00\x04")) && !bytes.HasSuffix(message, []byte("c\x00\x00\x00\x04")) {
				continue
			}
			if count > 0 || bytes.Contains(message, []byte("FOR UPDATE OF state")) || bytes.Contains(message, []byte("reserve_revisions")) {
				count++
			}
			if count > 0 && (bytes.Contains(message, []byte("COMMIT\x00")) || bytes.Contains(message, []byte("ROLLBACK\x00"))) {
				counts, count = append(counts, count), 0
			}
			message = nil
		}
	}
	return counts
}
