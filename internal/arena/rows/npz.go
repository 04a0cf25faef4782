package rows

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
)

// An array is one of NumPy's, which grows by a row at a time.
type array struct {
	name  string
	dtype string
	shape []int // of a row
	rows  int
	data  []byte
}

// add appends a row, which is a slice of the array's type.
func (a *array) add(row any) {
	a.data, _ = binary.Append(a.data, binary.LittleEndian, row) // it fails only for other types
	a.rows++
}

// header returns what comes before the data in version 1.0 of the .npy format.
func (a *array) header() []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	shape := fmt.Sprint(a.rows)
	for _, n := range a.shape {
		shape += fmt.Sprint(",", n)
	}
	text := fmt.Sprintf("{'descr':'%s','fortran_order':False,'shape':(%s)}", a.dtype, shape)
	text += strings.Repeat(" ", alignment-1-(len(magic)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}

// npz returns an archive of arrays. As in KataGo's, the names lack ".npy": its
// shuffler looks them up that way.
func npz(arrays ...*array) ([]byte, error) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, a := range arrays {
		w, err := archive.Create(a.name)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(append(a.header(), a.data...)); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return file.Bytes(), err
}
