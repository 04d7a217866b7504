// Package search turns URL parameters and selectors into storage queries, and
// runs them. [Parse] is pure. An [Executor] does all that needs the database.
//
// What a caller got wrong comes back as a Kubernetes status error, ready to
// send. Other errors come from storage, wrapped.
package search

import (
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Verb says what a request asks for, and so which parameters it may have.
type Verb int

// The verbs. VerbCount is a list of the counts resource.
const (
	VerbList Verb = iota
	VerbWatch
	VerbGet
	VerbCount
)

// Target is what the URL's path asks for.
type Target struct {
	Verb Verb
	// Resource is the resource to read. It is empty for objects and counts, which
	// alone take resources, groups and categories.
	Resource schema.GroupResource
	// Namespace and Name are the path's, if it has them. Name may be qualified,
	// as <cluster or path>~<name>. Both become part of the request's filter.
	Namespace, Name string
	// Now is what ages such as 2h count back from. Zero means the present.
	Now time.Time
}

// Request is a parsed and checked query.
type Request struct {
	// QualifyNames asks for names as <cluster>~<name>.
	QualifyNames bool
	// At is the past time to read, or zero.
	At time.Time
	// Bookmarks says that a watch accepts BOOKMARK events.
	Bookmarks bool
	// Timeout is timeoutSeconds, or 0.
	Timeout time.Duration
}

// Parse checks a request's parameters and selectors. Its error is a 400.
func Parse(query url.Values, target Target) (*Request, error) {
	return nil, errPending
}

// Choose returns the schemas that resources, groups and categories select, for
// objects and counts. Pass only schemas that the caller may see: a name that
// none of them has is a 400.
func (r *Request) Choose(schemas []*storage.Schema) ([]*storage.Schema, error) {
	return nil, errPending
}

// OnlyName returns the one name that the request is limited to, if there is
// one, without its qualifier. A role with resourceNames allows such a list.
func (r *Request) OnlyName() (string, bool) {
	return "", false
}
