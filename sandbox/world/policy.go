package world

import (
	"fmt"
	"strings"
)

// entry is an allowance or a denial of one Instance.
type entry struct {
	descendants bool
	rule        string // what the audit calls it
}

func newEntry(verb string, i *Instance, descendants bool) *entry {
	rule := verb + " " + i.FullName()
	if descendants {
		rule += " with descendants"
	}
	return &entry{descendants, rule}
}

// Allow admits an Instance, alone or with its descendants, from the next delivery on.
func (*World) Allow(i *Instance, descendants bool) { i.allowed = newEntry("allow", i, descendants) }

// Deny refuses an Instance, alone or with its descendants, whatever allows it.
func (*World) Deny(i *Instance, descendants bool) { i.denied = newEntry("deny", i, descendants) }

// Drop removes an Instance's entries.
func (*World) Drop(i *Instance) { i.allowed, i.denied = nil, nil }

func (w *World) applyDefaultPolicy() {
	w.Allow(w.Game, false)
	for name := range strings.FieldsSeq("Workspace Lighting ReplicatedStorage TweenService SoundService TextService TextChatService Debris") {
		w.Allow(w.service(name), true)
	}
	w.Allow(w.service("RunService"), false)
	w.Allow(w.service("HttpService"), false)
	for name := range strings.FieldsSeq("DataStore MemoryStore Messaging Insert Teleport ExperienceNotification AvatarEditor Social Marketplace") {
		service := w.service(name + "Service")
		service.denied = newEntry("default policy: deny", service, true)
	}
}

// refusal returns the rule that refuses an Instance, or "" if it is admitted.
func (w *World) refusal(i *Instance) string {
	if i.isWithin(w.SandboxModule) {
		return "the sandbox's own module"
	}
	for _, name := range w.ForbiddenClasses {
		if i.class.isA(name) {
			return fmt.Sprintf("forbidden class %s", name)
		}
	}
	allowed := i.parent == nil && i != w.Game
	for at := i; at != nil; at = at.parent {
		if at.denied != nil && (at == i || at.denied.descendants) {
			return at.denied.rule
		}
		allowed = allowed || at.allowed != nil && (at == i || at.allowed.descendants)
	}
	if !allowed {
		return "no entry allows it"
	}
	return ""
}
