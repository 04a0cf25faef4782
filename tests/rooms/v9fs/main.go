// Command v9fs passes 9P from port 564 to gke serve, and prints each message as a
// line of JSON. run.sh uses it, inside a virtual machine.
package main

import (
	"encoding/json"
	"log"
	"maps"
	"net"
	"os"
	"reflect"
	"sync"

	"9fans.net/go/plan9"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:564")
	check(err)
	for number := 1; ; number++ {
		client, err := listener.Accept()
		check(err)
		server, err := net.Dial("tcp", "127.0.0.1:5640")
		check(err)
		go forward(number, server, client)
		go forward(number, client, server)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func forward(connection int, to, from net.Conn) {
	defer to.Close()
	for {
		call, err := plan9.ReadFcall(from)
		if err != nil {
			return
		}
		record(connection, *call)
		if plan9.WriteFcall(to, call) != nil {
			return
		}
	}
}

var output sync.Mutex

// record leaves out what is zero, and what differs from run to run.
func record(connection int, call plan9.Fcall) {
	fields := map[string]any{"Connection": connection}
	for field, value := range reflect.ValueOf(call).Fields() {
		if !value.IsZero() {
			fields[field.Name] = value.Interface()
		}
	}
	maps.DeleteFunc(fields, func(name string, _ any) bool {
		return name == "Qid" || name == "Wqid" || name == "Stat" && call.Type == plan9.Rstat
	})
	output.Lock()
	defer output.Unlock()
	check(json.NewEncoder(os.Stdout).Encode(fields))
}
