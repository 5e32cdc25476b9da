import * as vscode from "vscode";
import type { Flows } from "./flows";
import { devicesRequest, profilesRequest } from "./protocol";
import type { Server, Target } from "./server";

const looks = {
  cold: { icon: "device-mobile", tip: "No device is held." },
  running: { icon: "loading~spin", tip: "A run is in progress." },
  warm: { icon: "flame", tip: "The device is warm: the next run starts at once." },
  debugging: { icon: "debug-alt", tip: "The debugger holds the device." },
  paused: { icon: "debug-pause", tip: "The debugger is paused." },
};

interface Choice extends vscode.QuickPickItem {
  change?: Target;
  command?: string;
}

/** The status-bar item that names the device and the profile, and the picker behind it. */
export class Status {
  private readonly item = vscode.window.createStatusBarItem("maestro.target", vscode.StatusBarAlignment.Left);

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly flows: Flows,
  ) {
    this.item.name = "Maestro Device";
    this.item.command = "maestro.chooseTarget";
    context.subscriptions.push(this.item, server.onDevice(() => this.draw()), flows.onDidChange(() => this.draw()));
  }

  async choose(): Promise<void> {
    const choice = await vscode.window.showQuickPick(this.choices(), { title: "Maestro: device and profile", matchOnDescription: true });
    if (choice?.command) await vscode.commands.executeCommand(choice.command);
    if (choice?.change) await this.server.setTarget({ ...this.server.target, ...choice.change });
    this.draw();
  }

  private async choices(): Promise<Choice[]> {
    const { client, target, device: held } = this.server;
    const [devices, profiles] = await Promise.all([client.sendRequest(devicesRequest), client.sendRequest(profilesRequest)]);
    const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });
    const option = (label: string, chosen: boolean, change: Target, description?: string): Choice => ({
      label: `$(${chosen ? "check" : "blank"}) ${label}`,
      description,
      change,
    });
    const choices = [
      heading("Device"),
      option("Automatic", !target.device, { device: undefined }, "the browser, or the only phone attached"),
      ...devices.map((device) => option(device.name, device.id === target.device?.id, { device }, `${device.platform} · ${device.id}`)),
    ];
    if (profiles.length > 0 || target.profile) {
      choices.push(
        heading("Profile"),
        option("No profile", !target.profile, { profile: undefined }),
        ...profiles.map((profile) => option(profile, profile === target.profile, { profile })),
      );
    }
    if (held.state === "running") choices.push(heading(""), { label: "$(debug-stop) Stop the run", command: "maestro.stop" });
    if (held.state === "warm") choices.push(heading(""), { label: "$(debug-disconnect) Release the device", command: "maestro.release" });
    return choices;
  }

  private draw(): void {
    const { target, device: held } = this.server;
    const { icon, tip } = looks[held.state];
    const name = (target.device ?? held.device)?.name ?? "Maestro";
    this.item.text = `$(${icon}) ${name}${target.profile ? ` · ${target.profile}` : ""}`;
    this.item.tooltip = `${tip} Click to choose the device and profile.`;
    if (this.flows.isEmpty || !vscode.workspace.isTrusted) this.item.hide();
    else this.item.show();
  }
}
