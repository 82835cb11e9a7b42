package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

const (
	pageSize = 500
	// smallPageSize is for a list whose full pages the server can't finish in time.
	smallPageSize = 50
	// A list that has expired this often is taken again, unpaged.
	maxExpiries = 3
)

// A pager reads one list item by item. client-go's pager holds whole pages,
// and on expiry the whole list, in memory. An item may be visited twice if a
// page is retried; the writer keeps one.
type pager struct {
	*client
	typ                 catalog.Type
	namespace, selector string
	visit               func(snapshot.Object) error

	limit           int
	token           string
	resourceVersion string
	expiries        int
	// badItem is the first item that was no object. The others are still read.
	badItem error
}

func (p *pager) run(ctx context.Context) error {
	p.limit = pageSize
	for {
		var page metav1.ListMeta
		err := p.retry(ctx, listAttempts, func() (err error) {
			page, err = p.fetchPage(ctx)
			return err
		})
		switch {
		case statusCode(err) == http.StatusGone && p.token != "":
			p.resume(err)
			continue
		case err != nil:
			return err
		}
		p.resourceVersion = page.ResourceVersion
		switch page.Continue {
		case "":
			return p.badItem
		case p.token:
			return errors.New("the server gave the same page again")
		}
		p.token = page.Continue
	}
}

// resume carries on after the server has compacted away the list's version. It
// offers a token for the rest at a newer one; without that, the list restarts.
func (p *pager) resume(expired error) {
	status, _ := errors.AsType[*apierrors.StatusError](expired)
	p.token = status.ErrStatus.Continue
	if p.expiries++; p.expiries >= maxExpiries {
		p.token, p.limit = "", 0
	}
}

func (p *pager) fetchPage(ctx context.Context) (page metav1.ListMeta, err error) {
	r := request{path: apiPath(p.typ.GroupVersionKind().GroupVersion().String()), query: url.Values{}}
	if p.namespace != "" {
		r.path = path.Join(r.path, "namespaces", p.namespace)
	}
	r.path = path.Join(r.path, p.typ.Plural)
	if p.limit > 0 {
		r.query.Set("limit", strconv.Itoa(p.limit))
	}
	if p.token != "" {
		r.query.Set("continue", p.token)
	}
	if p.selector != "" {
		r.query.Set("labelSelector", p.selector)
	}
	r.read = func(body io.Reader) error { return p.readPage(jsontext.NewDecoder(body, snapshot.Tolerant), &page) }

	err = p.send(ctx, r)
	if hung(err) || statusCode(err) == http.StatusGatewayTimeout {
		p.limit = min(p.limit, smallPageSize)
	}
	return page, err
}

func (p *pager) readPage(d *jsontext.Decoder, page *metav1.ListMeta) error {
	if start, err := d.ReadToken(); err != nil || start.Kind() != '{' {
		return brokenResponse(err)
	}
	var kind string
	hasItems := false
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return brokenResponse(err)
		}
		switch name.String() {
		case "kind":
			err = json.UnmarshalDecode(d, &kind)
		case "metadata":
			err = json.UnmarshalDecode(d, page)
		case "items":
			hasItems, err = true, p.readItems(d)
		default:
			err = d.SkipValue()
		}
		if err != nil {
			return brokenResponse(err)
		}
	}
	if !hasItems && !strings.HasSuffix(kind, "List") {
		return brokenResponse(nil)
	}
	return nil
}

func (p *pager) readItems(d *jsontext.Decoder) error {
	start, err := d.ReadToken()
	if err != nil || start.Kind() == 'n' {
		return err
	} else if start.Kind() != '[' {
		return errNotAList
	}
	for d.PeekKind() != ']' {
		item, err := d.ReadValue()
		if err != nil {
			return err
		}
		o, err := snapshot.NewObject(item, p.typ.GroupVersionKind())
		if err != nil {
			p.badItem = cmp.Or(p.badItem, fmt.Errorf("an item was left out: %w", err))
		} else if err := p.visit(o); err != nil {
			return writeError{err}
		}
	}
	_, err = d.ReadToken()
	return err
}

var errNotAList = errors.New("the response is not a list in JSON")

// brokenResponse describes a body that is not a whole list, without the
// decoder's position in it.
func brokenResponse(err error) error {
	if _, ok := errors.AsType[writeError](err); ok || errors.Is(err, errNotAList) {
		return err
	}
	_, invalid := errors.AsType[*jsontext.SyntacticError](err)
	if err == nil || invalid && !errors.Is(err, io.ErrUnexpectedEOF) {
		return errNotAList
	}
	return fmt.Errorf("the response broke off: %w", cmp.Or(errors.Unwrap(err), err))
}
