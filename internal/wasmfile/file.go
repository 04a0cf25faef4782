// Package wasmfile reads the tables of a WebAssembly module, and makes one of
// Go's preempt its goroutines.
package wasmfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// Magic begins every module.
const Magic = "\x00asm"

const header = Magic + "\x01\x00\x00\x00"

// The ids of the sections that are read here.
const (
	importSection   = 2
	functionSection = 3
	globalSection   = 6
	exportSection   = 7
	codeSection     = 10
	dataSection     = 11
)

const functionKind = 0

type section struct {
	id   byte
	data []byte
}

// An Import is a function that a module needs.
type Import struct {
	Module, Name string
	signature    uint64
}

// A File is a module.
type File struct {
	Imports  []Import
	Exports  []string // functions
	sections []section
}

// A reader keeps its first error, and gives zeros from there on.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) number() uint64 {
	n, length := binary.Uvarint(r.rest)
	if length <= 0 {
		r.rest, r.err = nil, io.ErrUnexpectedEOF
		return 0
	}
	r.rest = r.rest[length:]
	return n
}

// sized reads a length, and so many bytes.
func (r *reader) sized() (data []byte) {
	if n := r.number(); n <= uint64(len(r.rest)) {
		data, r.rest = r.rest[:n], r.rest[n:]
	} else {
		r.rest, r.err = nil, io.ErrUnexpectedEOF
	}
	return data
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

// each calls read for each entry of a section.
func (s section) each(read func(*reader)) error {
	r := reader{rest: s.data}
	for n := r.number(); n > 0 && r.err == nil; n-- {
		read(&r)
	}
	return r.err
}

// Parse reads a module. For one that is cut short it returns io.ErrUnexpectedEOF.
func Parse(data []byte) (*File, error) {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return nil, errors.New("it is no WebAssembly module of version 1")
	}
	f, r := new(File), reader{rest: rest}
	for len(r.rest) > 0 {
		f.sections = append(f.sections, section{byte(r.number()), r.sized()})
	}
	if r.err != nil {
		return nil, r.err
	}
	return f, errors.Join(f.section(importSection).each(f.readImport), f.section(exportSection).each(f.readExport))
}

func (f *File) readImport(r *reader) {
	module, name, kind := string(r.sized()), string(r.sized()), r.number()
	if f.Imports = append(f.Imports, Import{module, name, r.number()}); kind != functionKind {
		r.err = errors.New("it imports more than functions, as no module of gke build does")
	}
}

func (f *File) readExport(r *reader) {
	name, kind, _ := string(r.sized()), r.number(), r.number()
	if kind == functionKind {
		f.Exports = append(f.Exports, name)
	}
}

// section returns the one with an id, or else one without entries.
func (f *File) section(id byte) *section {
	for i := range f.sections {
		if f.sections[i].id == id {
			return &f.sections[i]
		}
	}
	return &section{id, []byte{0}}
}

// add appends an entry to a section, and returns how many it had.
func (s *section) add(entry []byte) uint64 {
	r := reader{rest: s.data}
	count := r.number()
	s.data = append(append(binary.AppendUvarint(nil, count+1), r.rest...), entry...)
	return count
}

// Bytes returns the module as a file.
func (f *File) Bytes() []byte {
	data := []byte(header)
	for _, s := range f.sections {
		data = appendSized(append(data, s.id), s.data)
	}
	return data
}
