package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"maestro-tools/engine/devices"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

func hierarchyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "hierarchy [URL | FILE]",
		Short:   "Print what is on a phone's screen, on a web page or in a saved capture, with a selector for each element",
		Example: "  maestro-run hierarchy --device emulator-5554\n  maestro-run hierarchy http://localhost:3000\n  maestro-run hierarchy screen-hierarchy/step-004-tapOnElement.json",
		Args:    cobra.MaximumNArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print the whole tree as JSON")
	return withDevices(command, func(url []string, providers *devices.Providers) error {
		if providers.Platform == device.Web && len(url) == 0 {
			return errors.New("give the address of the page to read")
		}
		secrets := providers.Secrets
		screen, err := capture(command.Context(), providers, url)
		if err != nil {
			return failed(command, errors.New(secrets.Mask(err.Error())))
		}
		screen = mask.Screen(secrets, screen)
		if *asJSON {
			_, err = command.OutOrStdout().Write(hierarchy.JSON(screen, selector.NewPicker(screen)))
			return failed(command, err)
		}
		hierarchy.Print(command.OutOrStdout(), screen)
		return nil
	})
}

func capture(ctx context.Context, providers *devices.Providers, url []string) (*device.Screen, error) {
	if len(url) > 0 && isFile(url[0]) {
		return readCapture(url[0])
	}
	lanes, err := providers.Lanes(ctx, len(url) > 0)
	if err != nil {
		return nil, err
	}
	dev, err := lanes[0].Open(ctx)
	if err != nil {
		return nil, err
	}
	defer dev.Close()
	if len(url) > 0 {
		if err := dev.OpenLink(ctx, device.Link{URL: url[0]}); err != nil {
			return nil, err
		}
	}
	if idler, ok := dev.(device.Idler); ok {
		if _, err := idler.AwaitIdle(ctx, screen.SettleBudget+screen.LoadingBudget, device.Idle); err != nil {
			return nil, err
		}
	}
	return dev.Capture(ctx, device.Want{})
}

// isFile takes a name that ends in .json for a file even if there is none, to say so.
func isFile(argument string) bool {
	info, err := os.Stat(argument)
	return err == nil && !info.IsDir() || filepath.Ext(argument) == ".json" && !strings.Contains(argument, "://")
}

func readCapture(path string) (*device.Screen, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	screen, err := hierarchy.Read(file)
	if err != nil {
		return nil, fmt.Errorf("`%s` cannot be shown: %w", path, err)
	}
	return screen, nil
}
