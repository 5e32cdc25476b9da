package ios

import "errors"

func holdPort() (port int, release func(), err error) {
	return 0, nil, errors.New("iOS simulators need a Mac")
}
