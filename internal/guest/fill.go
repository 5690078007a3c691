package guest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// EveryItem stands in a Fill's Path for each position of a list.
const EveryItem = "*"

// Filled returns a copy of the document with the fill made. live is the JSON of
// the guest's object, or nil. value is not called where KeepLive finds one there.
func (d *Document) Filled(fill Fill, live []byte, value func() ([]byte, error)) (*Document, error) {
	if !fill.KeepLive {
		live = nil
	}
	filled, err := put(d.json, live, fill.Path, func() (json.RawMessage, error) {
		text, err := value()
		if err != nil {
			return nil, err
		}
		if fill.Base64 {
			return json.Marshal(base64.StdEncoding.EncodeToString(text))
		}
		return json.Marshal(string(text))
	})
	if err != nil {
		return nil, fmt.Errorf("fill %s of %s: %w", strings.Join(fill.Path, "."), fill.Object, err)
	}
	return &Document{PartialObjectMetadata: d.PartialObjectMetadata, json: filled}, nil
}

// put decodes only the levels along the path, and walks live beside node.
func put(node, live json.RawMessage, path []string, value func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
	if len(path) == 0 {
		if kept := ""; json.Unmarshal(live, &kept) == nil && kept != "" {
			return live, nil
		}
		return value()
	}
	if bytes.HasPrefix(node, []byte("[")) {
		return putInList(node, live, path, value)
	}
	var members, liveMembers map[string]json.RawMessage
	if len(node) > 0 && json.Unmarshal(node, &members) != nil {
		return nil, fmt.Errorf("%s is below a value that has no members", path[0])
	}
	if path[0] == EveryItem {
		return nil, fmt.Errorf("there is no list at %s", EveryItem)
	}
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	_ = json.Unmarshal(live, &liveMembers) // anything else holds no value to keep
	if members[path[0]], err = put(members[path[0]], liveMembers[path[0]], path[1:], value); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}

func putInList(node, live json.RawMessage, path []string, value func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
	var items, liveItems []json.RawMessage
	if err := json.Unmarshal(node, &items); err != nil {
		return nil, err
	}
	_ = json.Unmarshal(live, &liveItems) // anything else holds no value to keep
	liveItems = append(liveItems, make([]json.RawMessage, len(items))...)
	found := path[0] == EveryItem
	for i := range items {
		if path[0] != EveryItem && path[0] != strconv.Itoa(i) {
			continue
		}
		found = true
		if items[i], err = put(items[i], liveItems[i], path[1:], value); err != nil {
			return nil, err
		}
	}
	if !found {
		return nil, fmt.Errorf("the list has no position %s", path[0])
	}
	return json.Marshal(items)
}
