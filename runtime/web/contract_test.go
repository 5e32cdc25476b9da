package web

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"maestro-tools/runtime/devicetest/contract"
)

func TestContract(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(contract.Twin))
	defer server.Close()
	b := openDevice(t, provider)
	defer b.Close()
	contract.Run(t, contract.Subject{Device: b, App: server.URL + "/"})
}
