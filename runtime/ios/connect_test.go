package ios

import "testing"

// With this many, two claims would almost surely collide by chance.
func TestAPortIsNotClaimedTwiceBeforeItsAgentBindsIt(t *testing.T) {
	d, claimed := &iphone{}, map[string]bool{}
	defer d.Close()
	for range 500 {
		port, err := d.claimPort()
		if err != nil || claimed[port] {
			t.Fatalf("port %s: %v", port, err)
		}
		claimed[port] = true
	}
}
