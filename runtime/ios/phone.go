package ios

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"howett.net/plist"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
	"maestro-tools/runtime/webdriver"
)

// phone is the host of a physical device.
type phone struct {
	agentHost
	tool   goIOS
	syslog *service
	builds map[string]string // the file that each app was installed from
}

func (d *iphone) startOnPhone(ctx context.Context, udid string) error {
	tool, mux := goIOS(udid), findUsbmuxd()
	if _, err := mux.deviceNumber(ctx, udid); err != nil {
		return err
	}
	// Any port does on a phone. A new one keeps us from an agent that somebody else left running.
	port, err := d.claimPort()
	if err != nil {
		return err
	}
	runner, err := tool.runAgent(ctx, port)
	if err != nil {
		return err
	}
	status, err := d.await(ctx, runner, port, webdriver.Options{
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) { return mux.dial(ctx, udid, uint16(port)) },
	})
	if err != nil {
		return fmt.Errorf("%w\nThe iPhone must be unlocked and in Developer Mode, with the developer image mounted "+
			"(`ios image auto`) and, from iOS 17, `ios tunnel start` running", err)
	}
	if !d.exposed {
		if err := checkPhonePort(ctx, status.IOS.IP, port); err != nil {
			return err
		}
		d.undo.Defer(d.agent.watchNetwork(status.IOS.IP, port))
	}
	syslog, err := startService(tool.command("syslog"), process.Options{})
	if err != nil {
		return err
	}
	d.undo.Defer(syslog.stop)
	d.host = &phone{agentHost{d.agent, "on a physical iPhone"}, tool, syslog, map[string]string{}}
	return nil
}

func (p *phone) install(ctx context.Context, file string) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	app, err := readBundleID(path)
	if err != nil {
		return fmt.Errorf("cannot install %s, which is no .ipa file or .app folder: %w", file, err)
	}
	if err := p.tool.install(ctx, path); err != nil {
		return toolFailure(err, "install "+file, nil)
	}
	p.builds[app] = path
	return nil
}

func (p *phone) clearState(ctx context.Context, app string) error {
	build, ok := p.builds[app]
	if !ok {
		return device.Refused("a physical iPhone clears the state of %s only by reinstalling it; give its build with --app", app)
	}
	// An interruption must not leave the phone without the app.
	ctx = context.WithoutCancel(ctx)
	if err := p.tool.uninstall(ctx, app); err != nil {
		return toolFailure(err, "uninstall "+app, nil)
	}
	return p.install(ctx, build)
}

func (p *phone) log(context.Context) (string, error) { return p.syslog.output.Take(), nil }

// readBundleID reads the id from an .app folder or an .ipa file.
func readBundleID(build string) (string, error) {
	files, name := os.DirFS(build), "Info.plist"
	if filepath.Ext(build) != ".app" {
		archive, err := zip.OpenReader(build)
		if err != nil {
			return "", err
		}
		defer archive.Close()
		files = archive
		if found, _ := fs.Glob(files, "Payload/*.app/Info.plist"); len(found) > 0 {
			name = found[0]
		}
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	var info struct{ CFBundleIdentifier string }
	_, err = plist.Unmarshal(data, &info)
	return info.CFBundleIdentifier, err
}
