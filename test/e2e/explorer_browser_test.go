package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// Every token that the explorer's tests use starts with "token-".
const (
	explorerReader   = "token-explorer+reader/="
	explorerNewcomer = "token-explorer-newcomer"
)

func init() {
	sharedTokens = append(sharedTokens,
		kcp.Token{Token: explorerReader, User: "operator", Groups: []string{"system:kcp:admin"}},
		kcp.Token{Token: explorerNewcomer, User: "newcomer"})
}

func findChromium() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the explorer's tests need chromium, chromium-browser or google-chrome on PATH")
}

var startChromium = sync.OnceValues(func() (context.Context, error) {
	path, err := proc.SystemProgram(context.Background(), "chromium", findChromium)
	if err != nil {
		return nil, err
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.IgnoreCertErrors, chromedp.WSURLReadTimeout(stack.Timeout),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	browser, _ := chromedp.NewContext(allocator)
	closeAtExit(func() error {
		defer stop()
		return chromedp.Cancel(browser)
	})
	return browser, chromedp.Do(browser)
})

// explorerPage is a tab with its own storage. Its test fails if it logs an error
// or a breach of the content security policy, asks another origin for anything,
// or puts a token in a request's URL.
type explorerPage struct {
	t      *testing.T
	ctx    context.Context
	origin string
	// issuer, unless empty, is the one other origin that the page may ask.
	issuer string

	mu       sync.Mutex
	problems []string
	requests []string
	// allowed holds parts of the log entries that the test provokes.
	allowed []string
}

// openExplorer opens a server's explorer at a fragment, by a sign-in link unless the token is empty.
func openExplorer(t *testing.T, origin, token, fragment string) *explorerPage {
	t.Helper()
	browser, err := startChromium()
	mustSucceed(t, err)
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	p := &explorerPage{t: t, ctx: tab, origin: origin}
	t.Cleanup(func() {
		defer closeTab()
		p.check()
	})
	mustSucceed(t, chromedp.Do(tab))
	mustSucceed(t, chromedp.Listen(tab, p.record))
	_, err = chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: explorerRouteTracker})
	mustSucceed(t, err)
	if token != "" {
		fragment = strings.TrimSuffix("token="+token+"&"+fragment, "&")
	}
	p.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(origin+"/ui/#"+fragment))
	return p
}

const explorerRouteTracker = `
	navigation.addEventListener('navigate', (event) => { window.routePending ||= event.hashChange });
	addEventListener('hashchange', () => { window.routePending = false });`

// settle waits until the page has been told of the last change of its address. Chromium
// handles input first, so on a busy machine a click or a key could reach the view before.
func (p *explorerPage) settle() {
	p.t.Helper()
	p.await([]string{"false"}, `() => [String(window.routePending === true)]`)
}

func (p *explorerPage) record(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requests = append(p.requests, event.Request.URL)
	case *runtime.EventExceptionThrown:
		details, _ := json.Marshal(event.ExceptionDetails)
		p.problems = append(p.problems, string(details))
	case *runtime.EventConsoleAPICalled:
		p.problems = append(p.problems, "console."+string(event.Type))
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError || event.Entry.Level == log.EntryLevelWarning {
			p.problems = append(p.problems, event.Entry.Text+" "+event.Entry.URL)
		}
	}
}

// allow accepts log entries. Chromium makes one for each refused request, however the page handles it.
func (p *explorerPage) allow(parts ...string) *explorerPage {
	p.allowed = append(p.allowed, parts...)
	return p
}

func (p *explorerPage) check() {
	requests := p.requested()
	if len(requests) == 0 {
		p.t.Error("no request was recorded")
	}
	for _, request := range requests {
		// Chromium draws its own controls, such as a date's calendar, from data URLs.
		known := strings.HasPrefix(request, p.origin+"/") || strings.HasPrefix(request, "data:") || p.issuer != "" && strings.HasPrefix(request, p.issuer+"/")
		if !known || strings.Contains(request, "token-") {
			p.t.Errorf("the page asked for %s", request)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, problem := range p.problems {
		if !slices.ContainsFunc(p.allowed, func(part string) bool { return strings.Contains(problem, part) }) {
			p.t.Errorf("the browser's console has: %s", problem)
		}
	}
}

func (p *explorerPage) requested() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

func (p *explorerPage) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, stack.Timeout)
	defer cancel()
	mustSucceed(p.t, chromedp.Do(ctx, steps...))
}

// explorerCall runs a JavaScript function in the page, with arguments as JSON, and awaits its result.
func explorerCall[T any](p *explorerPage, function string, args ...any) T {
	p.t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	mustSucceed(p.t, err)
	ctx, cancel := context.WithTimeout(p.ctx, stack.Timeout)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, encoded), chromedp.EvalAwaitPromise))
	mustSucceed(p.t, err)
	return result
}

// await waits until a JavaScript function returns these strings.
func (p *explorerPage) await(want []string, function string, args ...any) {
	p.t.Helper()
	env.Eventually(p.t, time.Minute, func(context.Context) error {
		if got := explorerCall[[]string](p, function, args...); !slices.Equal(got, want) {
			return fmt.Errorf("%v: got %q, want %q, on the page:\n%s", args, got, want, p.describe())
		}
		return nil
	})
}

// describe returns the page's address and the start of its text, for a failure's message.
func (p *explorerPage) describe() string {
	p.t.Helper()
	return explorerCall[string](p, `() => location.hash + (document.querySelector('main') ?? document.body).innerText.slice(0, 1500)`)
}

const explorerTexts = `(selector) => [...document.querySelectorAll(selector)].map((e) => e.innerText.replace(/\s+/g, ' ').trim())`

// want waits until a selector's elements read as given, with each run of space as one.
func (p *explorerPage) want(selector string, texts ...string) {
	p.t.Helper()
	p.await(texts, explorerTexts, selector)
}

// wantIn waits until a selector's elements hold some texts between them.
func (p *explorerPage) wantIn(selector string, parts ...string) {
	p.t.Helper()
	env.Eventually(p.t, time.Minute, func(context.Context) error {
		if err := missingFrom(strings.Join(explorerCall[[]string](p, explorerTexts, selector), "\n"), parts...); err != nil {
			return fmt.Errorf("%s: %w\non the page:\n%s", selector, err, p.describe())
		}
		return nil
	})
}

// wantRows waits until the table's rows have these values in the named columns, joined by spaces.
func (p *explorerPage) wantRows(columns string, rows ...string) {
	p.t.Helper()
	p.await(rows, `(names) => {
		const table = document.querySelector('[aria-busy=false] table');
		const headings = [...table?.tHead.rows[0].cells ?? []].map((cell) => cell.textContent);
		return [...table?.tBodies[0].rows ?? []].map((row) => names.map((name) => row.cells[headings.indexOf(name)]?.firstChild?.textContent).join(' '));
	}`, strings.Fields(columns))
}

// wantRoute waits until the URL's fragment holds just these keys and values.
func (p *explorerPage) wantRoute(pairs ...string) {
	p.t.Helper()
	p.await(pairs, `() => [...new URLSearchParams(location.hash.slice(1))].map((pair) => pair.join('='))`)
}

// click presses the mouse on the first of a selector's elements that starts with a text.
func (p *explorerPage) click(selector, text string) {
	p.t.Helper()
	p.clickWhile(selector, text, func() {})
}

// clickWhile is click, with something that happens between the press and the release.
func (p *explorerPage) clickWhile(selector, text string, meanwhile func()) {
	p.t.Helper()
	centre := p.centreOf(selector, text)
	p.mouse(input.DispatchMouseEventTypeMousePressed, centre, 1)
	meanwhile()
	p.mouse(input.DispatchMouseEventTypeMouseReleased, centre, 1)
}

// clickTimes is a double or triple click, which waits for nothing between its clicks.
func (p *explorerPage) clickTimes(selector, text string, times int64) {
	p.t.Helper()
	centre := p.centreOf(selector, text)
	for count := range times {
		p.mouse(input.DispatchMouseEventTypeMousePressed, centre, count+1)
		p.mouse(input.DispatchMouseEventTypeMouseReleased, centre, count+1)
	}
}

func (p *explorerPage) mouse(event input.DispatchMouseEventType, at []float64, count int64) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: event, X: at[0], Y: at[1], Button: input.MouseButtonLeft, ClickCount: count})
	mustSucceed(p.t, err)
}

func (p *explorerPage) centreOf(selector, text string) (centre []float64) {
	p.t.Helper()
	p.settle()
	env.Eventually(p.t, time.Minute, func(context.Context) error {
		centre = explorerCall[[]float64](p, `(selector, text) => {
			const element = [...document.querySelectorAll(selector)].find((e) => e.textContent.startsWith(text) && e.checkVisibility());
			if (!element) return [];
			element.scrollIntoView({block: 'nearest', inline: 'nearest'});
			const box = element.getBoundingClientRect();
			return [box.x + box.width / 2, box.y + box.height / 2];
		}`, selector, text)
		if len(centre) == 0 {
			return fmt.Errorf("no %s starts with %q", selector, text)
		}
		return nil
	})
	return centre
}

func (p *explorerPage) press(keys ...string) {
	p.t.Helper()
	p.settle()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// slash presses the key that moves to the search box. Unlike press, it sends one
// event, so a page that cancels the key also keeps its character from being typed.
func (p *explorerPage) slash() {
	p.t.Helper()
	p.settle()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "/", Text: "/"})
	mustSucceed(p.t, err)
}

// enter replaces a field's text and presses Enter.
func (p *explorerPage) enter(selector, text string) {
	p.t.Helper()
	p.click(selector, "")
	explorerCall[bool](p, `() => { document.activeElement.select(); return true }`)
	p.press(kb.Backspace, text, kb.Enter)
}

// visit follows a link within the page.
func (p *explorerPage) visit(fragment string) {
	p.t.Helper()
	explorerCall[bool](p, `(fragment) => new Promise((resolve) => {
		addEventListener('hashchange', () => resolve(true), {once: true});
		location.hash = fragment;
	})`, fragment)
}

// explorerRoute spells keys and values, given in turn, as a fragment.
func explorerRoute(pairs ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Set(pair[0], pair[1])
	}
	return values.Encode()
}

// awaitRequests waits until, after so many earlier requests, the page has made some with these texts in their URLs, in this order.
func (p *explorerPage) awaitRequests(earlier int, parts ...string) {
	p.t.Helper()
	env.Eventually(p.t, time.Minute, func(context.Context) error {
		missing := parts
		for _, request := range p.requested()[earlier:] {
			if len(missing) > 0 && strings.Contains(request, missing[0]) {
				missing = missing[1:]
			}
		}
		if len(missing) > 0 {
			return fmt.Errorf("no request has %q", missing[0])
		}
		return nil
	})
}
