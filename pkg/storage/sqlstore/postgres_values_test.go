package sqlstore

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

func TestValuesAreEncodedAsPgxEncodesThem(t *testing.T) {
	types, now := pgtype.NewMap(), time.Date(2026, 3, 4, 5, 6, 7, 890_123_456, time.FixedZone("", 3600))
	for oid, values := range map[uint32][]any{
		pgtype.TextOID:        {new(""), new("Björk"), "plain"},
		pgtype.Int8OID:        {new(int64(math.MinInt64)), new(int64(7)), new(int32(-7))},
		pgtype.Int4OID:        {new(int32(-7)), new(int64(7))},
		pgtype.BoolOID:        {new(true), new(false)},
		pgtype.TimestamptzOID: {&now, new(&now), new(time.Time), new(time.Unix(-1, 0)), new(*time.Time)},
		pgtype.ByteaOID:       {new([]byte), new([]byte{}), new([]byte{0, 255})},
		pgtype.JSONBOID:       {new([]byte(`{"a":1}`))},
		pgtype.Int8ArrayOID:   {[]int64(nil), []int64{}, []int64{-1, math.MaxInt64}},
	} {
		for i, value := range values {
			plain := value
			if pointer, ok := value.(*[]byte); ok {
				plain = *pointer
			}
			want, wantErr := types.Encode(oid, pgtype.BinaryFormatCode, plain, []byte("before"))
			got, err := appendBinary([]byte("before"), types, oid, value)
			if err != nil || wantErr != nil || !bytes.Equal(got, want) {
				t.Errorf("value %d of type %d is %x (%v), and not %x (%v)", i, oid, got, err, want, wantErr)
			}
		}
	}
	texts := []string{"", "Björk"}
	want, err := types.Encode(pgtype.TextArrayOID, pgtype.BinaryFormatCode, texts, nil)
	if got := appendTexts(nil, texts); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%q is %x, and not %x (%v)", texts, got, want, err)
	}
}
