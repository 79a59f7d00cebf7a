// Package model holds Belfry's nouns and its kinds of error. It imports
// nothing else of Belfry's.
package model
