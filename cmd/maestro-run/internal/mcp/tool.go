package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// add makes a tool error of any error. It reads the arguments itself, because the
// SDK's complaint about a value quotes it, and that may be a secret.
func add[Arguments any](tools *sdk.Server, tool *sdk.Tool, answer func(context.Context, Arguments) (sdk.Content, error)) {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err)
	}
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Type, property.Types = "array", nil // as in Maestro, not "null or array"
		}
	}
	tool.InputSchema = schema
	tools.AddTool(tool, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var content sdk.Content
		arguments, err := decode[Arguments](call.Params.Arguments)
		if err == nil {
			content, err = answer(context.WithValue(ctx, callKey{}, call), arguments)
		}
		if err != nil {
			content = text(err.Error())
		}
		return &sdk.CallToolResult{Content: []sdk.Content{content}, IsError: err != nil}, nil
	})
}

func decode[Arguments any](raw json.RawMessage) (arguments Arguments, err error) {
	if len(raw) == 0 {
		return arguments, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&arguments)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		wanted := map[reflect.Kind]string{reflect.String: "a string", reflect.Slice: "an array", reflect.Map: "an object"}[wrong.Type.Kind()]
		name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return arguments, fmt.Errorf("`%s` has a JSON %s in place of %s", name, wrong.Value, wanted)
	}
	return arguments, err
}

// scalar is a string that may be given as a number or a boolean too, as in Maestro.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	if bytes.ContainsAny(raw[:1], `"[{`) {
		return json.Unmarshal(raw, (*string)(s))
	}
	*s = scalar(raw)
	return nil
}

func text(s string) sdk.Content { return &sdk.TextContent{Text: strings.TrimSpace(s)} }

type callKey struct{}

// reportProgress keeps a client that has asked for it from timing a long call out.
func reportProgress(ctx context.Context, count int, message string) {
	call := ctx.Value(callKey{}).(*sdk.CallToolRequest)
	if token := call.Params.GetProgressToken(); token != nil {
		// A failure means that the client has gone, which ends the call.
		_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
	}
}
