package stringfn

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerBytes(r *fn.Registry) {
	r.Scalar("get_byte(bytea, int4) int4", "the byte at an offset", lift.Try2(func(s string, n int64) (int64, error) {
		if err := checkIndex(n, len(s)); err != nil {
			return 0, err
		}
		return int64(s[n]), nil
	}))
	r.Scalar("get_bit(bytea, int8) int4", "the bit at an offset", lift.Try2(func(s string, n int64) (int64, error) {
		if err := checkIndex(n, 8*len(s)); err != nil {
			return 0, err
		}
		return int64(s[n/8] >> (n % 8) & 1), nil
	}))
	r.Scalar("set_byte(bytea, int4, int4) bytea", "change the byte at an offset", lift.Try3(setByte))
	r.Scalar("set_bit(bytea, int8, int4) bytea", "change the bit at an offset", lift.Try3(setBit))
	r.Scalar("bit_count(bytea) int8", "number of bits that are set", lift.Pure1(func(s string) (count int64) {
		for i := range len(s) {
			count += int64(bits.OnesCount8(s[i]))
		}
		return count
	}))
	for _, t := range []string{"text", "bytea"} {
		r.Scalar("md5("+t+") text", "MD5 hash, in hexadecimal",
			lift.Pure1(func(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s))) }))
	}
	for i, start := range []func() hash.Hash{sha256.New224, sha256.New, sha512.New384, sha512.New} {
		size := []string{"224", "256", "384", "512"}[i]
		r.Scalar("sha"+size+"(bytea) bytea", "SHA-"+size+" hash", lift.Pure1(func(s string) string {
			h := start()
			h.Write([]byte(s))
			return string(h.Sum(nil))
		}))
	}
	r.Scalar("encode(bytea, text) text", "write bytes as hex, base64 or escape", lift.Call2(encode))
	r.Scalar("decode(text, text) bytea", "read bytes from hex, base64 or escape", lift.Try2(decode))
}

func checkIndex(n int64, length int) error {
	if n < 0 || n >= int64(length) {
		return sqlerr.New(sqlerr.ArraySubscriptError, "index %d out of valid range, 0..%d", n, length-1)
	}
	return nil
}

func setByte(s string, n, value int64) (string, error) {
	if err := checkIndex(n, len(s)); err != nil {
		return "", err
	}
	return s[:n] + string([]byte{byte(value)}) + s[n+1:], nil
}

func setBit(s string, n, value int64) (string, error) {
	if err := checkIndex(n, 8*len(s)); err != nil {
		return "", err
	}
	if value&^1 != 0 {
		return "", invalidParameter("new bit must be 0 or 1")
	}
	return setByte(s, n/8, int64(s[n/8])&^(1<<(n%8))|value<<(n%8))
}

// base64Line is how many bytes make a line of 76 characters.
const base64Line = 57

func encode(c *fn.Call, data, format string) (string, error) {
	b := fn.Builder{Env: c.Env}
	switch types.Lower(format) {
	case "hex":
		b.Write(hex.EncodeToString([]byte(data)))
	case "base64":
		for line := range slices.Chunk([]byte(data), base64Line) {
			if b.Write(base64.StdEncoding.EncodeToString(line)); len(line) == base64Line {
				b.Write("\n")
			}
		}
	case "escape":
		for i := 0; i < len(data) && b.Err() == nil; i++ {
			switch {
			case data[i] == 0 || data[i] >= utf8.RuneSelf:
				b.Write(fmt.Sprintf(`\%03o`, data[i]))
			case data[i] == '\\':
				b.Write(`\\`)
			default:
				b.Write(data[i : i+1])
			}
		}
	default:
		return "", invalidParameter(`unrecognized encoding: "%s"`, format)
	}
	return b.Result()
}

func decode(text, format string) (string, error) {
	switch types.Lower(format) {
	case "hex":
		return types.ParseHexBytes(text)
	case "base64":
		return decodeBase64(text)
	case "escape":
		return types.ParseEscapedBytes(text)
	}
	return "", invalidParameter(`unrecognized encoding: "%s"`, format)
}

// decodeBase64 is as lenient as PostgreSQL 15, which reads on after padding, and keeps as much of each later group as
// of the padded one.
func decodeBase64(text string) (string, error) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var data []byte
	group, filled, kept := 0, 0, 3
	for _, r := range text {
		digit := strings.IndexRune(alphabet, r)
		switch {
		case strings.ContainsRune(" \t\n\r", r):
			continue
		case r == '=' && kept == 3 && filled < 2:
			return "", invalidParameter(`unexpected "=" while decoding base64 sequence`)
		case r == '=' && kept == 3:
			kept = filled - 1
		case r != '=' && digit < 0:
			return "", invalidParameter(`invalid symbol "%c" found while decoding base64 sequence`, r)
		}
		if group, filled = group<<6|max(digit, 0), filled+1; filled == 4 {
			data = append(data, []byte{byte(group >> 16), byte(group >> 8), byte(group)}[:kept]...)
			group, filled = 0, 0
		}
	}
	if filled != 0 {
		return "", invalidParameter("invalid base64 end sequence").
			WithHint("The input lacks its padding, or is cut short.")
	}
	return string(data), nil
}
