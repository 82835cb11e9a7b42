package redact

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/skim"
)

func BenchmarkObject(b *testing.B) {
	pod, err := os.ReadFile("testdata/pod.json")
	if err != nil {
		b.Fatal(err)
	}
	r := newRedactor(b, testKey, Config{})
	run := func(name string, data []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				r.object(snapshot.Object{JSON: data})
			}
		})
	}
	run("clean", pod)
	run("password", bytes.ReplaceAll(pod, []byte("QUEUE_NAME"), []byte("DB_PASSWORD")))
}

func benchmarkText(b *testing.B, name, piece string, size int) {
	b.Helper()
	r := newRedactor(b, testKey, Config{})
	text := []byte(strings.Repeat(piece, size/len(piece)))
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			r.text(text, inLogs)
		}
	})
}

func BenchmarkLog(b *testing.B) {
	benchmarkText(b, "clean", stamp+`I0301 10:00:00.123 1 sync.go:42] "Synced pod" pod="shop/web-7dcb4f97d5-dp7fj" took=12ms`+"\n"+
		stamp+`E0301 10:00:01.456 1 client.go:7] Get "https://10.0.0.1:443/api/v1/secrets": connection refused`+"\n", 1<<20)
}

// BenchmarkNearMisses shows that time is linear: the rate holds as the text grows.
func BenchmarkNearMisses(b *testing.B) {
	r := newRedactor(b, testKey, Config{})
	for name, piece := range map[string]string{
		"names": "key", "references": "token=$A", "quotes": `token='`, "URLs": "a://b:", "commands": "mysql ", "JWTs": "eyJ.",
		"armor": beginArmor + "PRIVATE KEY" + armor, "Secrets": "kind: Secret\ndata:\n",
		"sections": "[users]\n", "parents": "users:\n", "JAAS": "LoginModule a=", "logins": "a:b@", "directives": "password is ",
		"words": "name=Tr0ub4dor,", "blocks": "auth: |\n", "lists": "token: [", "bare": "token=$A;", "paths": "a://b/hook/",
	} {
		for _, size := range []int{64 << 10, 1 << 20} {
			text := skim.Quote(strings.Repeat(piece, size/len(piece)))
			configMap := snapshot.Object{JSON: []byte(`{"kind":"ConfigMap","data":{"a":` + text + `}}`)}
			b.Run(fmt.Sprint(name, "/", size>>10, "K"), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					r.object(configMap)
				}
			})
		}
	}
}
