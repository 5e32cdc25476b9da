import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import * as path from "node:path";

// No `editor.` or `files.` setting belongs here: word suggestions and auto save change what a user gets.
const userSettings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "workbench.editor.useModal": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "workbench.tips.enabled": false,
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "breadcrumbs.enabled": false,
  "testing.automaticallyOpenTestResults": "neverOpen",
  "debug.internalConsoleOptions": "neverOpen",
  "debug.openDebug": "neverOpen",
  "debug.toolBarLocation": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "maestro.headless": true,
};

interface Process {
  pid: number;
  parent: number;
  command: string;
}

/** Real VS Code on loopback, with a home of its own and the packaged extension installed. */
export class CodeServer {
  private constructor(
    private readonly child: ChildProcess,
    readonly address: string,
  ) {}

  static async start(program: string, vsix: string, home: string): Promise<CodeServer> {
    const config = path.join(home, "config.yaml");
    const data = path.join(home, "data");
    fs.mkdirSync(path.join(data, "User"), { recursive: true });
    fs.writeFileSync(config, "auth: none\n");
    fs.writeFileSync(path.join(data, "User", "settings.json"), JSON.stringify(userSettings));
    const flags = ["--config", config, "--user-data-dir", data, "--extensions-dir", path.join(home, "extensions")];
    const env = {
      ...process.env,
      HOME: home,
      PATH: path.dirname(program) + path.delimiter + (process.env.PATH ?? ""),
      EXTENSIONS_GALLERY: "{}",
      MAESTRO_RUN_CACHE: path.join(home, "cache"),
      ADB_SERVER_SOCKET: `tcp:127.0.0.1:${await emptyAdbServer()}`,
    };
    execFileSync(program, [...flags, "--install-extension", vsix], { env });

    const serve = [...flags, "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    const child = spawn(program, serve, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const address = await new Promise<string>((resolve, reject) => {
      let log = "";
      child.stdout.on("data", (chunk: Buffer) => {
        log += chunk.toString();
        const found = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(log)?.[1];
        if (found) resolve(found);
      });
      child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
      child.once("exit", () => reject(new Error(`code-server ended:\n${log}`)));
    });
    return new CodeServer(child, address);
  }

  /** Every maestro-run that this VS Code has started, and what those have started. */
  runners(): Process[] {
    const all = processes();
    const below = (pid: number | undefined): Process[] => all.filter((p) => p.parent === pid).flatMap((p) => [p, ...below(p.pid)]);
    return below(this.child.pid)
      .filter((p) => /^\S*maestro-run /.test(p.command))
      .flatMap((p) => [p, ...below(p.pid)]);
  }

  async stop(): Promise<void> {
    if (this.child.pid === undefined || this.child.exitCode !== null) return;
    process.kill(-this.child.pid, "SIGTERM");
    await once(this.child, "exit");
  }
}

/** Stands in for the machine's adb server, so that listing devices neither reaches nor starts that. It returns its port. */
async function emptyAdbServer(): Promise<number> {
  const server = net.createServer((socket) => socket.once("data", () => socket.end("OKAY0000")).on("error", () => socket.destroy()));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return (server.address() as net.AddressInfo).port;
}

/** The living processes. */
export function processes(): Process[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8", maxBuffer: 1 << 26 })
    .split("\n")
    .flatMap((line) => {
      const [, pid, parent, state, command] = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/.exec(line) ?? [];
      return command && !state?.startsWith("Z") ? [{ pid: Number(pid), parent: Number(parent), command }] : [];
    });
}
