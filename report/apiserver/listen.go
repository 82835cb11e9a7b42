package apiserver

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An Endpoint is a Server on the network. Its key and token exist only in
// memory and in the kubeconfig, and are good for this Endpoint alone.
type Endpoint struct {
	// URL is where clients on this machine find it.
	URL string
	// Loopback says that no other machine can reach it.
	Loopback bool
	api      *Server
	http     *http.Server
	token    string
	ca       []byte
	done     chan error
}

// Listen serves s at a TCP address until [Endpoint.Close].
func (s *Server) Listen(ctx context.Context, address string) (*Endpoint, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	at := *listener.Addr().(*net.TCPAddr)
	e := &Endpoint{Loopback: at.IP.IsLoopback(), api: s, token: rand.Text(), done: make(chan error, 1)}
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	certificate, err := selfSigned(at.IP)
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	e.URL = "https://" + at.String()
	e.ca = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	e.http = &http.Server{
		Handler:           http.HandlerFunc(e.authenticate),
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12},
		ReadHeaderTimeout: 20 * time.Second,
		// Failed handshakes would be printed over whatever runs in the terminal.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { e.done <- e.http.ServeTLS(listener, "", "") }()
	return e, nil
}

// Wait returns nil when ctx ends, or the error that stopped e before that.
func (e *Endpoint) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-e.done:
		return err
	}
}

// Close stops listening and drops every client.
func (e *Endpoint) Close() error { return e.http.Close() }

func (e *Endpoint) authenticate(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+e.token)) != 1 {
		newReply(w).finish(statusError(http.StatusUnauthorized, metav1.StatusReasonUnauthorized, "Unauthorized"))
		return
	}
	e.api.ServeHTTP(w, r)
}

func selfSigned(ip net.IP) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	now := time.Now()
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "cmt"},
		NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(1, 0, 0),
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{ip},
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IsCA:        true, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
