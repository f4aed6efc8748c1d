package copied

// Splitting a command line into words, as a POSIX shell or Windows' cmd would, with nothing run or substituted.

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// A line is for cmd if its first quote has a caret, or if it has cmd's habits and no word in single quotes.
	caretFirst   = regexp.MustCompile(`^[^'"]*\^["\n]`)
	singleQuoted = regexp.MustCompile(`^[^"]*'|\s-[\w-]+ \$?'`)
	cmdHabits    = regexp.MustCompile(`^curl\.exe|\^["\n]|%\^|"%"|[{\[,]""\w`)

	escaped = regexp.MustCompile(`(?s)\\(.)`)

	errSubstitutes = errors.New("it has a variable or a command for the shell to fill in, and nothing is ever run or substituted: write the value out, in single quotes")
	errSeveral     = errors.New("it has more than one command: copy one request alone, and keep its address in quotes")
)

func splitWords(line string) ([]string, error) {
	if caretFirst.MatchString(line) || cmdHabits.MatchString(line) && !singleQuoted.MatchString(line) {
		return cmdWords(line)
	}
	return shellWords(line)
}

func shellWords(line string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, fmt.Errorf("it is cut off, or its quotes do not match: %w", err)
	}
	if len(file.Stmts) != 1 {
		return nil, errSeveral
	}
	command := file.Stmts[0].Cmd
	for { // what the answer is piped to, such as jq, is of no interest
		pipe, ok := command.(*syntax.BinaryCmd)
		if !ok || pipe.Op != syntax.Pipe {
			break
		}
		command = pipe.X.Cmd
	}
	call, ok := command.(*syntax.CallExpr)
	if !ok {
		return nil, errSeveral
	}
	var words []string
	for _, arg := range call.Args {
		var word strings.Builder
		for _, part := range arg.Parts {
			text, err := literal(part)
			if err != nil {
				return nil, err
			}
			word.WriteString(text)
		}
		words = append(words, word.String())
	}
	return words, nil
}

// literal is the text of a part of a word, if it needs no shell to know it.
func literal(part syntax.WordPart) (string, error) {
	switch part := part.(type) {
	case *syntax.Lit: // in which "~" and "{a,b}" stay as they are
		return escaped.ReplaceAllString(part.Value, "$1"), nil
	case *syntax.SglQuoted:
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			if _, ok := inner.(*syntax.Lit); !ok {
				return "", errSubstitutes
			}
		}
	default:
		return "", errSubstitutes
	}
	return expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
}

// caret is cmd's escape. Before the end of a line it continues the line, and if an empty one follows, that is a line break.
var caret = regexp.MustCompile(`\^(?:\n(\n?)|(.))`)

// cmdWords undoes what browsers do to a word for cmd. They double every backslash, write a quote as \" or
// as "", and then put carets before whatever cmd would act on.
func cmdWords(line string) (words []string, _ error) {
	line = caret.ReplaceAllString(line, "$1$2")
	var word []byte
	inWord, inQuotes := false, false
	for i := 0; i < len(line); i++ {
		rest := line[i:]
		isEscape := strings.HasPrefix(rest, `\\`) || strings.HasPrefix(rest, `\"`) || inQuotes && strings.HasPrefix(rest, `""`)
		switch {
		case isEscape:
			i++
			word, inWord = append(word, line[i]), true
		case line[i] == '"':
			inWord, inQuotes = true, !inQuotes
		case inQuotes || !strings.ContainsRune(" \t\n", rune(line[i])):
			word, inWord = append(word, line[i]), true
		case inWord:
			words, word, inWord = append(words, string(word)), nil, false
		}
	}
	if inQuotes {
		return nil, errors.New("it is cut off, or its quotes do not match")
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
