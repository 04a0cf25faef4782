package arenatest

import (
	"archive/zip"
	"encoding/binary"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// An Array is one of an .npz file, with each row flattened.
type Array struct {
	Type  string
	Shape []int // of a row
	Rows  [][]float64
}

var npyHeader = regexp.MustCompile(`^\{'descr':'.(..)','fortran_order':False,'shape':\((\d+),([\d,]+)\)\}\s*$`)

// ReadNPZ reads training rows, as KataGo and gke rows write them.
func ReadNPZ(t testing.TB, path string) map[string]Array {
	t.Helper()
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()
	arrays := map[string]Array{}
	for _, file := range archive.File {
		data, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		require.Equal(t, "\x93NUMPY\x01\x00", string(data[:8]))
		end := 10 + int(binary.LittleEndian.Uint16(data[8:]))
		header := npyHeader.FindStringSubmatch(string(data[10:end]))
		require.NotNil(t, header, "%q", data[10:end])
		a, length := Array{Type: header[1]}, 1
		for text := range strings.SplitSeq(header[3], ",") {
			n, _ := strconv.Atoi(text)
			a.Shape, length = append(a.Shape, n), length*n
		}
		decode := map[string]func([]byte, int) ([]float64, []byte){
			"u1": numbers[uint8], "i1": numbers[int8], "i2": numbers[int16], "f4": numbers[float32],
		}[a.Type]
		for data = data[end:]; len(data) > 0; {
			var row []float64
			row, data = decode(data, length)
			a.Rows = append(a.Rows, row)
		}
		require.Equal(t, header[2], strconv.Itoa(len(a.Rows)))
		arrays[file.Name] = a
	}
	return arrays
}

func numbers[T uint8 | int8 | int16 | float32](data []byte, n int) (row []float64, rest []byte) {
	values := make([]T, n)
	used := binary.Size(values)
	_, _ = binary.Decode(data[:used], binary.LittleEndian, values) // they fit
	for _, v := range values {
		row = append(row, float64(v))
	}
	return row, data[used:]
}
