import * as vscode from "vscode";
import { DidChangeConfigurationNotification, ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { withoutWordSuggestions } from "./completion";
import { Passwords } from "./passwords";
import { program } from "./programs";
import * as protocol from "./protocol";

/** The device and profile that runs use. Either may be left to the runner. */
export interface Target {
  device?: protocol.Device;
  profile?: string;
}

/** The connection to maestro-ls. It outlives a restart of the program. */
export class Server {
  client: LanguageClient;
  private readonly events = new vscode.EventEmitter<protocol.EventParams>();
  private readonly deviceChanges = new vscode.EventEmitter<protocol.DeviceParams>();
  private readonly flowChanges = new vscode.EventEmitter<void>();
  private readonly settingChanges = new vscode.EventEmitter<void>();
  readonly onEvent = this.events.event;
  readonly onDevice = this.deviceChanges.event;
  readonly onFlowsChanged = this.flowChanges.event;
  readonly onSettingsChanged = this.settingChanges.event;
  private readonly handlers = new Map<string, (argument: never) => unknown>();
  private readonly output = vscode.window.createOutputChannel("Maestro", { log: true });
  /** Who holds the device, as the server last said. */
  device: protocol.DeviceParams = { state: "cold" };
  readonly passwords: Passwords;
  private starting = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {
    this.passwords = new Passwords(context.secrets);
    this.client = this.newClient();
    context.subscriptions.push(
      this.output,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration("maestro.serverPath")) await this.restart();
        else if (change.affectsConfiguration("maestro")) await this.sendSettings();
      }),
    );
  }

  /** Each start has its own, since a client whose start has failed never tries again. */
  private newClient(): LanguageClient {
    const executable = { command: program(this.context, "maestro-ls"), args: ["--stdio"] };
    const client = new LanguageClient("maestro", "Maestro", executable, {
      outputChannel: this.output,
      // The server tells Maestro's files from the rest, and is silent on those.
      documentSelector: [
        { scheme: "file", language: "yaml" },
        { scheme: "file", language: "javascript" },
        { scheme: "file", pattern: "**/maestro-run.toml" },
      ],
      initializationOptions: () => ({
        ...this.settings(),
        trusted: vscode.workspace.isTrusted,
        debugCommand: "maestro.debugFlow",
      }),
      middleware: {
        provideCompletionItem: withoutWordSuggestions,
        executeCommand: (command, args, next): unknown => {
          const handler = this.handlers.get(command);
          return handler ? handler(args[0] as never) : next(command, args);
        },
      },
    });
    client.onNotification(protocol.eventNotification, (params) => this.events.fire(params));
    client.onNotification(protocol.deviceNotification, (params) => this.setDevice(params));
    client.onNotification(protocol.flowsChangedNotification, () => this.flowChanges.fire());
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.flowChanges.fire();
      else this.setDevice({ state: "cold" });
    });
    return client;
  }

  get target(): Target {
    return this.context.workspaceState.get<Target>("target", {});
  }

  async setTarget(target: Target): Promise<void> {
    await this.context.workspaceState.update("target", target);
    await this.sendSettings();
  }

  /** What the server and the debugger need to know of a run. */
  settings() {
    const configuration = vscode.workspace.getConfiguration("maestro");
    return {
      runnerPath: program(this.context, "maestro-run"),
      device: this.target.device?.id,
      profile: this.target.profile,
      headless: configuration.get<boolean>("headless"),
      env: { ...this.passwords.values, ...configuration.get<Record<string, string>>("env") },
      idleSeconds: configuration.get<number>("idleSeconds"),
    };
  }

  /** Starts the server, or starts it again. Starts take turns, because granting trust can ask for two at once. */
  restart(): Promise<void> {
    const start = async () => {
      // On a busy machine the old server may outlast the client's patience. The client then ends it, and a new one is still due.
      if (this.client.isRunning()) await this.client.stop().catch(() => undefined);
      this.client = this.newClient();
      await this.client.start();
    };
    // The client shows why a start failed.
    return (this.starting = this.starting.then(start).catch(() => undefined));
  }

  /** Takes over one of the server's commands when a lens or a code action asks for it. */
  intercept(command: string, handler: (argument: never) => unknown): void {
    this.handlers.set(command, handler);
  }

  /** Sends a command to the server, past any interceptor. */
  async execute<Result = void>(command: string, argument: object = {}, token?: vscode.CancellationToken): Promise<Result> {
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] }, token)) as Result;
  }

  async sendSettings(): Promise<void> {
    this.settingChanges.fire();
    await this.starting;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { maestro: this.settings() } });
  }

  private setDevice(params: protocol.DeviceParams): void {
    this.device = params;
    void vscode.commands.executeCommand("setContext", "maestro.device", this.device.state);
    this.deviceChanges.fire(this.device);
  }
}
