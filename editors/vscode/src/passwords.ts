import * as vscode from "vscode";

/** The passwords that were typed in the screen panel, by variable. They live in VS Code's secret storage, never in a file. */
export class Passwords {
  values: Record<string, string> = {};
  private readonly key = `passwords ${vscode.workspace.workspaceFolders?.[0]?.uri.toString() ?? ""}`;

  constructor(private readonly storage: vscode.SecretStorage) {}

  async load(): Promise<void> {
    this.values = JSON.parse((await this.storage.get(this.key)) ?? "{}") as Record<string, string>;
  }

  /** An empty value drops its variable. */
  async change(changes: Record<string, string>): Promise<void> {
    this.values = Object.fromEntries(Object.entries({ ...this.values, ...changes }).filter(([, value]) => value !== ""));
    await this.storage.store(this.key, JSON.stringify(this.values));
  }

  async forget(): Promise<void> {
    this.values = {};
    await this.storage.delete(this.key);
  }
}
