package devtools

import (
	"cmp"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"
)

// DescribeValue gives a JavaScript value as the console would show it.
func DescribeValue(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	return cmp.Or(value.Description, string(value.Value), string(value.Type))
}

// DescribeException gives what a script threw.
func DescribeException(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return DescribeValue(details.Exception)
}
