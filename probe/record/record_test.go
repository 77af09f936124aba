package record

import "testing"

func checks(statuses ...Status) (all []Check) {
	for _, status := range statuses {
		all = append(all, Check{ID: "storage.cookie", Group: "storage", Status: status})
	}
	return all
}

func TestClaims(t *testing.T) {
	own, cut := Runtime{WebView2: true, Own: true}, &Error{Message: "the browser closed"}
	for name, c := range map[string]struct {
		record Record
		claim  Claim
		ok     bool // unless WebView2 is required, when only Isolated is
	}{
		"all pass in the file's own WebView2": {Record{Mode: ModeExe, Runtime: own, Checks: checks(Pass, Pass)}, Isolated, true},
		"in a browser":                        {Record{Mode: ModeExe, Runtime: Runtime{Own: true}, Checks: checks(Pass)}, Blocked, true},
		"in another's WebView2":               {Record{Mode: ModeExe, Runtime: Runtime{WebView2: true}, Checks: checks(Pass)}, Blocked, true},
		"under Wine":                          {Record{Mode: ModeExe, Runtime: Runtime{Wine: "10.0"}, Checks: checks(Pass)}, Blocked, true},
		"attached":                            {Record{Mode: ModeAttach, Runtime: own, Checks: checks(Pass)}, Blocked, true},
		"by URL":                              {Record{Mode: ModeURL, Runtime: own, Checks: checks(Pass)}, Blocked, true},
		"one not measured":                    {Record{Mode: ModeExe, Runtime: own, Checks: checks(Pass, NotMeasured)}, Blocked, false},
		"no checks":                           {Record{Mode: ModeExe, Runtime: own}, Blocked, false},
		"cut short":                           {Record{Mode: ModeExe, Runtime: own, Checks: checks(Pass), Error: cut}, Blocked, false},
		"one fails":                           {Record{Mode: ModeExe, Runtime: own, Checks: checks(Pass, Fail)}, Failed, false},
		"one fails, and then it is cut short": {Record{Mode: ModeURL, Checks: checks(Fail, NotMeasured), Error: cut}, Failed, false},
	} {
		for required, ok := range map[bool]bool{false: c.ok, true: c.claim == Isolated} {
			r := c.record
			r.OK, r.Claim = true, Isolated // nothing of an earlier conclusion may stay
			if r.Conclude(required); r.Claim != c.claim || r.OK != ok || r.Reason == "" {
				t.Errorf("%s, WebView2 required %t: got %s, ok %t, %q; want %s, ok %t", name, required, r.Claim, r.OK, r.Reason, c.claim, ok)
			}
		}
	}
}
