// Package storetest tests package search on a real store. It stands apart so that
// a fuzzing build of the parsers does not have to instrument the SQL drivers.
package storetest
