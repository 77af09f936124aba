package card

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// World is a world file, as people write it.
type World struct {
	Schema   string          `json:"$schema" doc:"The JSON Schema that an editor checks this file with."`
	Children []WorldInstance `json:"children" doc:"The Instances directly below game. A service that is left out exists, empty."`
	protocol.WorldSetup
}

// WorldInstance is an Instance of a world file, with those below it.
type WorldInstance struct {
	protocol.Instance
	Children []WorldInstance `json:"children" doc:"The Instances directly below this one."`
}

// WorldFile is a world that is ready to send. Only the worker knows its paths,
// classes and values, so it finds the mistakes in those; [WorldFile.Explain]
// gives them their place.
type WorldFile struct {
	World protocol.World
	// nodes holds the whole file and then each of World.Instances.
	nodes []*document.Node
}

// OpenWorld reads a world file, in JSON or YAML.
func (r Reader) OpenWorld(path string) (*WorldFile, error) {
	root, err := r.Document(path)
	if err != nil {
		return nil, err
	}
	return readWorld(root)
}

// ParseWorld is [Reader.OpenWorld] for a string, such as a text box's.
func ParseWorld(name, content string) (*WorldFile, error) {
	data, err := toText(name, []byte(content))
	if err != nil {
		return nil, err
	}
	root, err := document.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return readWorld(root)
}

func readWorld(root *document.Node) (*WorldFile, error) {
	if !root.Is(document.Map) && !root.Is(document.Null) {
		return nil, root.Errorf("a world file is a map with keys such as children and allow, not %s", root.Kind)
	}
	var world World
	if err := document.Decode(root, &world); err != nil {
		return nil, err
	}
	f := &WorldFile{World: protocol.World{WorldSetup: world.WorldSetup}, nodes: []*document.Node{root}}
	return f, f.flatten(0, world.Children)
}

// flatten adds the children of f.nodes[parent], and all below them.
func (f *WorldFile) flatten(parent int, children []WorldInstance) error {
	nodes := f.nodes[parent].Find("children").List()
	for i, child := range children {
		if len(f.World.Instances) == protocol.MaxInstances {
			return nodes[i].Errorf("%s", protocol.InstancesFailure().Message)
		}
		f.World.Instances = append(f.World.Instances, protocol.PlacedInstance{Parent: parent, Instance: child.Instance})
		f.nodes = append(f.nodes, nodes[i])
		if err := f.flatten(len(f.World.Instances), child.Children); err != nil {
			return err
		}
	}
	return nil
}

// Explain returns the error that names a mistake with its place in the file.
func (f *WorldFile) Explain(mistake *protocol.WorldMistake) error {
	if mistake.Instance < 0 || mistake.Instance >= len(f.nodes) {
		return fmt.Errorf("the world: %s", mistake.Message)
	}
	return f.nodes[mistake.Instance].At(jsontext.Pointer(mistake.Pointer)).Errorf("%s", mistake.Message)
}
