package storage

import "context"

// SourceIdentity says which installation the objects of one source came from.
type SourceIdentity struct {
	// Name tells the sources of one database apart. That of kcp is "kcp", and
	// any other source is one shard, and has its name.
	Name string
	// ID stays the same for as long as the installation lives, through restores
	// and changes of its address and certificates.
	ID string
	// Address is where the installation was when it was recorded. It is only for messages.
	Address string
}

// SourceRegistry ties a database to the installations that it mirrors, so that a
// writer which is pointed at another one can refuse before it deletes anything.
type SourceRegistry interface {
	// SourceIdentity returns what is recorded under a name, or [ErrNotFound].
	SourceIdentity(ctx context.Context, name string) (SourceIdentity, error)
	// RecordSource records an identity if its name has none, or has one whose ID is
	// replaced. Replacing drops the source's checkpoints, so that all is listed again. It
	// returns what is recorded afterwards, which may be another writer's.
	RecordSource(ctx context.Context, identity SourceIdentity, replaced string) (SourceIdentity, error)
}
