// Package promised keeps the lists of what releases have promised: the exported API and the command's
// flags. Tests compare them with the code, so a change that would break a program cannot pass.
package promised
