// Checks the daemon's notes and proofs with sumdb/note and sumdb/tlog. It reads a verifier key from its argument and
// one case a line from standard input, and answers each with "ok" or the error.
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A case has a note, a receipt, or two checkpoints and the proof between them.
type testCase struct {
	Note, Receipt, Older, Newer string
	Proof                       tlog.TreeProof
}

var verifier note.Verifier

func openCheckpoint(text string) (tree tlog.Tree, err error) {
	opened, err := note.Open([]byte(text), note.VerifierList(verifier))
	if err != nil {
		return tree, err
	}
	// Go's checksum database writes the same three lines, under its own origin.
	return tlog.ParseTree([]byte(strings.Replace(opened.Text, verifier.Name()+"\n", "go.sum database tree\n", 1)))
}

func checkReceipt(text string) error {
	head, checkpoint, _ := strings.Cut(text, "\n\n")
	tree, err := openCheckpoint(checkpoint)
	if err != nil {
		return err
	}
	var extra string
	var index int64
	if _, err := fmt.Sscanf(head, "c2sp.org/tlog-proof@v1\nextra %s\nindex %d", &extra, &index); err != nil {
		return err
	}
	leaf, err := base64.StdEncoding.DecodeString(extra)
	if err != nil {
		return err
	}
	var proof tlog.RecordProof
	for _, line := range strings.Split(head, "\n")[3:] {
		hash, err := tlog.ParseHash(line)
		if err != nil {
			return err
		}
		proof = append(proof, hash)
	}
	return tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(leaf))
}

func checkGrowth(one testCase) error {
	older, err := openCheckpoint(one.Older)
	if err != nil {
		return err
	}
	newer, err := openCheckpoint(one.Newer)
	if err != nil {
		return err
	}
	return tlog.CheckTree(one.Proof, newer.N, newer.Hash, older.N, older.Hash)
}

func check(one testCase) error {
	switch {
	case one.Note != "":
		_, err := note.Open([]byte(one.Note), note.VerifierList(verifier))
		return err
	case one.Receipt != "":
		return checkReceipt(one.Receipt)
	default:
		return checkGrowth(one)
	}
}

func main() {
	var err error
	if verifier, err = note.NewVerifier(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var one testCase
		if err := input.Decode(&one); err != nil {
			log.Fatal(err)
		}
		if err := check(one); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println("ok")
		}
	}
}
