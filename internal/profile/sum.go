// Package profile adds up CPU profiles. A host may exit at any time, so the file
// has to be whole after each job, and Go can only end a profile, not resume it.
package profile

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
)

// A Sum is the total of some profiles. The zero Sum is empty.
type Sum struct {
	strings, functions, locations, stacks table
	values                                [][2]uint64 // of each stack: samples and nanoseconds
	period, duration                      uint64
}

// The numbers of the fields of pprof's profile.proto that a CPU profile needs.
const (
	profileSampleType, profileSample, profileMapping, profileLocation, profileFunction = 1, 2, 3, 4, 5
	profileString, profileDuration, profilePeriodType, profilePeriod                   = 6, 10, 11, 12

	fieldID                      = 1 // of a mapping, a location and a function
	sampleLocations, sampleValue = 1, 2
	locationMapping              = 2
	locationLine                 = 4
	lineFunction, lineNumber     = 1, 2
	functionName, functionFile   = 2, 4
	mappingHasFunctions          = 7
)

// Add adds a profile as runtime/pprof writes it.
func (s *Sum) Add(compressed io.Reader) error {
	reader, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	p := parse(data)
	text := func(m message, field int) uint64 { return s.text(string(p.parts[profileString][m.number(field)])) }
	functions, locations := map[uint64]uint64{}, map[uint64]uint64{}
	for _, f := range p.messages(profileFunction) {
		functions[f.number(fieldID)] = s.functions.id(buffer{}.number(functionName, text(f, functionName)).number(functionFile, text(f, functionFile)))
	}
	for _, l := range p.messages(profileLocation) {
		lines := buffer{}.number(locationMapping, 1)
		for _, line := range l.messages(locationLine) {
			lines = lines.part(locationLine, buffer{}.number(lineFunction, functions[line.number(lineFunction)]).number(lineNumber, line.number(lineNumber)))
		}
		locations[l.number(fieldID)] = s.locations.id(lines)
	}
	for _, sample := range p.messages(profileSample) {
		var stack buffer
		for _, location := range sample.list(sampleLocations) {
			stack = stack.number(sampleLocations, locations[location])
		}
		id := s.stacks.id(stack)
		if int(id) > len(s.values) {
			s.values = append(s.values, [2]uint64{})
		}
		for i, value := range sample.list(sampleValue) {
			s.values[id-1][i] += value
		}
	}
	s.period, s.duration = p.number(profilePeriod), s.duration+p.number(profileDuration)
	return nil
}

// text returns a string's place in the table, where 0 is the empty one.
func (s *Sum) text(text string) uint64 {
	if text == "" {
		return 0
	}
	return s.strings.id(buffer(text))
}

// Bytes returns the sum as a file for go tool pprof.
func (s *Sum) Bytes() []byte {
	unit := func(what, unit string) buffer { return buffer{}.number(1, s.text(what)).number(2, s.text(unit)) }
	p := buffer{}.part(profileSampleType, unit("samples", "count")).part(profileSampleType, unit("cpu", "nanoseconds")).
		part(profilePeriodType, unit("cpu", "nanoseconds")).number(profilePeriod, s.period).number(profileDuration, s.duration).
		part(profileMapping, buffer{}.number(fieldID, 1).number(mappingHasFunctions, 1))
	for i, stack := range s.stacks.entries {
		p = p.part(profileSample, buffer(stack).number(sampleValue, s.values[i][0]).number(sampleValue, s.values[i][1]))
	}
	for i, location := range s.locations.entries {
		p = p.part(profileLocation, buffer(location).number(fieldID, uint64(i+1)))
	}
	for i, function := range s.functions.entries {
		p = p.part(profileFunction, buffer(function).number(fieldID, uint64(i+1)))
	}
	p = p.part(profileString, nil)
	for _, text := range s.strings.entries {
		p = p.part(profileString, buffer(text))
	}
	var file bytes.Buffer
	compressed := gzip.NewWriter(&file)
	_, _ = compressed.Write(p) // to memory
	_ = compressed.Close()
	return file.Bytes()
}

// A table numbers distinct entries from 1.
type table struct {
	entries []string
	ids     map[string]uint64
}

func (t *table) id(entry buffer) uint64 {
	if t.ids == nil {
		t.ids = map[string]uint64{}
	}
	if t.ids[string(entry)] == 0 {
		t.entries = append(t.entries, string(entry))
		t.ids[string(entry)] = uint64(len(t.entries))
	}
	return t.ids[string(entry)]
}

// A buffer is a protocol buffer that is being written.
type buffer []byte

const lengthDelimited = 2

func (b buffer) number(field int, n uint64) buffer {
	return binary.AppendUvarint(append(b, byte(field<<3)), n)
}

func (b buffer) part(field int, part buffer) buffer {
	return append(binary.AppendUvarint(append(b, byte(field<<3|lengthDelimited)), uint64(len(part))), part...)
}

// A message is a protocol buffer that has been read. Go's own are sound, and have
// only these two types of field.
type message struct {
	numbers map[int][]uint64
	parts   map[int][][]byte
}

func parse(data []byte) message {
	m := message{map[int][]uint64{}, map[int][][]byte{}}
	for len(data) > 0 {
		key, n := varint(&data), varint(&data)
		if field := int(key >> 3); key&7 == lengthDelimited {
			m.parts[field], data = append(m.parts[field], data[:n]), data[n:]
		} else {
			m.numbers[field] = append(m.numbers[field], n)
		}
	}
	return m
}

func varint(data *[]byte) uint64 {
	n, size := binary.Uvarint(*data)
	*data = (*data)[size:]
	return n
}

func (m message) number(field int) uint64 { return append(m.numbers[field], 0)[0] }

// list returns a repeated number, packed or not.
func (m message) list(field int) []uint64 {
	list := m.numbers[field]
	for _, packed := range m.parts[field] {
		for len(packed) > 0 {
			list = append(list, varint(&packed))
		}
	}
	return list
}

func (m message) messages(field int) (all []message) {
	for _, part := range m.parts[field] {
		all = append(all, parse(part))
	}
	return all
}
