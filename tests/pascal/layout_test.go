package pascal

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/include"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/wire"
)

// twins are a C and a Pascal program that print the same facts, one from gke.h
// and one from gke.pas. Both are made from the header, so whatever is added to
// it is missed in the unit.
type twins struct {
	c, pascal, declarations strings.Builder
	facts                   int
}

func (w *twins) number(name, c, pascal string) {
	fmt.Fprintf(&w.c, "printf(\"%s %%d\\n\", (int)(%s));\n", name, c)
	fmt.Fprintf(&w.pascal, "WriteLn('%s ', %s);\n", name, pascal)
	w.facts++
}

func (w *twins) text(name, c, pascal string) {
	fmt.Fprintf(&w.c, "printf(\"%s %%s\\n\", %s);\n", name, c)
	fmt.Fprintf(&w.pascal, "WriteLn('%s ', %s);\n", name, pascal)
	w.facts++
}

// matches returns the groups of each match in text.
func matches(pattern, text string) [][]string {
	return regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
}

// pascalName relies on Pascal's ignoring letter case.
func pascalName(c string) string {
	if c == "type" {
		return "OptionType"
	}
	return strings.ReplaceAll(c, "_", "")
}

func pascalType(c string) string {
	c = strings.TrimPrefix(strings.TrimSpace(c), "const ")
	plain := map[string]string{"int32_t": "Integer", "uint32_t": "Cardinal", "float": "Single", "char *": "PAnsiChar", "void *": "Pointer", "int32_t *": "PInteger"}
	if name, ok := plain[c]; ok {
		return name
	}
	if name, ok := strings.CutSuffix(c, " *"); ok {
		return "P" + name
	}
	return "T" + c
}

func (w *twins) constants(header string) {
	for _, m := range matches(`#define (GKE_\w+) [-(\d]`, header) {
		w.number(m[1], m[1], m[1])
	}
	for _, m := range matches(`#define (GKE_\w+) "`, header) {
		w.text(m[1], m[1], m[1])
	}
	for code := -20; code <= 1; code++ {
		w.text(fmt.Sprint("code ", code), fmt.Sprintf("gke_code_text(%d)", code), fmt.Sprintf("GkeCodeText(%d)", code))
	}
}

func (w *twins) structs(header string) {
	for _, s := range matches(`(?s)typedef struct (\w+) \{(.*?)\}`, header) {
		w.number(s[1], "sizeof("+s[1]+")", "SizeOf(T"+s[1]+")")
		for _, f := range matches(`(\w+) (\w+)(\[\d+\])?;`, s[2]) {
			name, field := s[1]+"."+f[2], "P"+s[1]+"(nil)^."+pascalName(f[2])
			w.number(name+" offset", fmt.Sprintf("offsetof(%s, %s)", s[1], f[2]), "PtrUInt(@"+field+")")
			w.number(name+" size", fmt.Sprintf("sizeof(((%s *)0)->%s)", s[1], f[2]), "SizeOf("+field+")")
			if f[3] == "" {
				w.number(name+" has its type", "1", fmt.Sprintf("Ord(TypeInfo(%s) = TypeInfo(%s))", field, pascalType(f[1])))
			}
		}
	}
}

// functions has the compiler compare each signature, and GkeBind each name.
func (w *twins) functions(header string) int {
	functions := matches(`GKE_CALL \*gke_(\w+)_fn\)\((.*)\);`, header)
	for _, f := range functions {
		var parameters []string
		for i, c := range strings.Split(f[2], ",") {
			if c != "void" {
				parameters = append(parameters, fmt.Sprintf("A%d: %s", i, pascalType(c)))
			}
		}
		field := "Api." + pascalName(f[1])
		fmt.Fprintf(&w.declarations, "function Fake_%s(%s): Integer; stdcall; begin Result := 0; end;\n", f[1], strings.Join(parameters, "; "))
		w.text("export", `"gke_`+f[1]+`"`, "PAnsiChar(@"+field+")")
		fmt.Fprintf(&w.pascal, "%s := Fake_%s;\n", field, f[1])
	}
	return len(functions)
}

const (
	cTwin = `#include <stddef.h>
#include <stdio.h>
#include "gke.h"
int main(void) { %s return 0; }
`
	pascalTwin = `{$MODE DELPHI}
uses gke;
type TEcho = class function Lookup(Name: PAnsiChar): Pointer; end;
function TEcho.Lookup(Name: PAnsiChar): Pointer; begin Result := Name; end;
var Api: TGkeApi;
%s
begin GkeBind(Api, TEcho.Create.Lookup); %s end.
`
)

func TestUnitMatchesHeader(t *testing.T) {
	header := regexp.MustCompile(`(?s)/\*.*?\*/`).ReplaceAllString(include.Header, "")
	var w twins
	w.constants(header)
	w.structs(header)
	require.Equal(t, len(wire.Functions), w.functions(header))
	require.Greater(t, w.facts, 300, "the header was not understood")

	c, pascal := filepath.Join(t.TempDir(), "twin.c"), filepath.Join(t.TempDir(), "twin.pas")
	require.NoError(t, os.WriteFile(c, fmt.Appendf(nil, cTwin, &w.c), 0o600))
	require.NoError(t, os.WriteFile(pascal, fmt.Appendf(nil, pascalTwin, &w.declarations, &w.pascal), 0o600))

	want := run(t, kittest.CompileC(t, target, "twin.exe", c))
	require.Equal(t, w.facts, strings.Count(want, "\n"))
	assert.Equal(t, want, run(t, compile(t, pascal)))
}

// No Delphi is at hand, and Free Pascal's Delphi mode also takes what came after
// Delphi 7. The likeliest of that is kept out here.
func TestNothingNewerThanDelphi7(t *testing.T) {
	newer := regexp.MustCompile(`(?i)\b(strict|inline|helper|class var|class operator|reference to|UnicodeString|RawByteString|` +
		`Native(U)?Int|Ptr(U)?Int|SizeInt|U?Int32|UInt64|QWord|TBytes|Exit\(|Default\(|for \w+ in\b)|[-+*]=|\w<\w+>`)
	comment := regexp.MustCompile(`(?s)\{.*?\}|'.*?'`)
	units, _ := filepath.Glob("../../include/*.pas")
	examples, _ := filepath.Glob("../../examples/pascalhost/*.pas")
	require.NotEmpty(t, units)
	require.NotEmpty(t, examples)
	for _, path := range append(units, examples...) {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Empty(t, newer.FindAllString(comment.ReplaceAllString(string(source), ""), -1), path)
	}
}
