// Command puppet is a GTP program for tests, which answers as its arguments say.
//
//	puppet TRANSCRIPT [PREFIX=REPLY]...
//
// It appends each command to the file TRANSCRIPT. The first PREFIX that begins
// a command gives the reply, and its first word is in list_commands. Any other
// command succeeds. A REPLY is a text, "?" and a text, or an action below.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

func main() {
	transcript, err := os.OpenFile(os.Args[1], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print("Puppet says hello\r\n\r\n")
	streaming := false
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Fprintln(transcript, lines.Text())
		if streaming {
			fmt.Println()
		}
		reply := find(lines.Text(), os.Args[2:])
		action, text, _ := strings.Cut(reply, " ")
		streaming = action == "!stream"
		switch {
		case streaming:
			fmt.Printf("=\n%s\n", text)
		case action == "!crash":
			log.Fatal(text)
		case action == "!hang":
			time.Sleep(time.Hour)
		case action == "!shout":
			os.Stderr.WriteString(strings.Repeat("x", 10<<20))
			fmt.Printf("= %s\n\n", text)
		case action == "!flood":
			fmt.Printf("= %s\n\n", strings.Repeat("x", 2<<20))
		case strings.HasPrefix(reply, "?"):
			fmt.Printf("%s\n\n", reply)
		default:
			fmt.Printf("= %s\r\n\r\n", reply)
		}
	}
}

func find(command string, rules []string) string {
	var names []string
	for _, rule := range rules {
		prefix, reply, _ := strings.Cut(rule, "=")
		if strings.HasPrefix(command, prefix) {
			return reply
		}
		names = append(names, strings.Fields(prefix)[0])
	}
	if command == "list_commands" {
		return strings.Join(names, "\n")
	}
	return ""
}
