// Package pin keeps k8s.io/kubernetes usable as a dependency without a replace
// directive, which would break "go install".
//
// That module requires its staging modules at v0.0.0, which does not exist. Our
// go.mod must therefore name a real version of each, and "go mod tidy" keeps
// only the modules that some file imports.
package pin
