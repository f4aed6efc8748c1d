// Package project has only tests, of the repository as a whole: its promised API, its manual, and
// its code on other systems.
package project
