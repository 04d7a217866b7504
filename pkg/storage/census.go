package storage

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CensusReader is a [Reader] that lets its caller keep counts of all objects up to
// date, at a cost that grows with the changes and not with the objects.
type CensusReader interface {
	// ReadCensus passes to handler what must be added to and taken from the counts
	// at query.After, and returns the cursor of the result. All that has ended comes
	// before all that has begun. Only an object's preferred version counts.
	//
	// After an error, discard what the handler was given. [ErrExpired] means that the
	// census must start again from the zero cursor. The error is [ErrUnavailable] while
	// objects that an older release stored still lack their health.
	ReadCensus(ctx context.Context, query CensusQuery, handler CensusHandler) (CensusCursor, error)
}

// CensusCursor says which objects have been counted: those of the snapshot at Revision
// whose own revision is at most Through. The zero cursor has counted none.
type CensusCursor struct {
	Revision, Through int64
}

// Complete reports whether all of a snapshot has been counted.
func (c CensusCursor) Complete() bool { return c.Revision != 0 && c.Through == c.Revision }

// CensusQuery asks for one step of a census. Only After and Limit may differ between its steps.
type CensusQuery struct {
	After CensusCursor
	// Limit is the most objects to add, or 0 for all. It keeps a step's transaction short.
	Limit int
	// Objects are told apart by their labels if LabelsOf names their export, or
	// if one of their labels has a key that starts with LabelPrefix. Others may be too.
	LabelsOf    []string
	LabelPrefix string
	// Detailed names the resources whose objects are also passed whole.
	Detailed []schema.GroupResource
}

// CensusHandler receives a step of a census while a connection is held.
type CensusHandler interface {
	// Count adds a tally, which is valid only during the call.
	Count(tally *Tally)
	// Put adds an object of a detailed resource.
	Put(object *Object)
	// Delete removes the object that was put with a revision.
	Delete(cluster string, revision int64)
}

// Tally is a number of objects that are alike.
type Tally struct {
	// Object has no name and no body. Its revision is that of the newest of the objects.
	// Where Count is negative, its path may not be the one that they were added with.
	Object
	// Labels is a JSON object. It is nil unless the query tells these objects apart by them.
	Labels []byte
	// Health is one of the states that [Filter.Health] tests.
	Health string
	// Count is negative for objects that have been replaced or deleted.
	Count int64
}
