import * as path from "node:path";
import * as vscode from "vscode";
import { type Flow, flowsRequest } from "./protocol";
import type { Server } from "./server";

/** The workspace's flows, as the server lists them, and their tree in the Test Explorer. */
export class Flows {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private known = new Set<string>();
  private leftOut = new Set<string>();
  private tests = new Map<string, vscode.TestItem>();
  /** There is none until the workspace has a flow, so that other projects get no Testing view from us. */
  controller?: vscode.TestController;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly equip: (controller: vscode.TestController) => void,
  ) {
    server.onFlowsChanged(() => this.refresh());
  }

  get isEmpty(): boolean {
    return this.known.size === 0;
  }

  has(uri: vscode.Uri): boolean {
    return this.known.has(uri.toString());
  }

  /** A subflow has no test. */
  test(uri: string): vscode.TestItem | undefined {
    return this.tests.get(vscode.Uri.parse(uri).toString());
  }

  /** The flows that a request selects. One that its config leaves out must be picked by itself. */
  due(request: vscode.TestRunRequest): vscode.TestItem[] {
    const within = (item: vscode.TestItem | undefined, list: readonly vscode.TestItem[]): boolean =>
      item !== undefined && (list.includes(item) || within(item.parent, list));
    const wanted = (test: vscode.TestItem) =>
      this.leftOut.has(test.id) ? request.include?.includes(test) : !request.include || within(test, request.include);
    return [...this.tests.values()].filter((test) => wanted(test) && !within(test, request.exclude ?? []));
  }

  async refresh(): Promise<void> {
    const flows = await this.server.client.sendRequest(flowsRequest, {});
    const uris = flows.map((flow) => vscode.Uri.parse(flow.uri));
    this.known = new Set(uris.map(String));
    this.leftOut = new Set(uris.filter((_, i) => flows[i]?.leftOut).map(String));
    void vscode.commands.executeCommand("setContext", "maestro.hasFlows", !this.isEmpty);
    void vscode.commands.executeCommand("setContext", "maestro.flows", uris.flatMap((uri) => [uri.fsPath, uri.path]));
    if (!this.controller && !this.isEmpty) {
      this.controller = vscode.tests.createTestController("maestro", "Maestro");
      this.controller.refreshHandler = () => this.refresh();
      this.context.subscriptions.push(this.controller);
      this.equip(this.controller);
    }
    if (this.controller) this.plant(this.controller, flows.filter((flow) => flow.test));
    this.changes.fire();
  }

  /** Brings the tree up to date in place, so that a run in progress keeps its items. */
  private plant(controller: vscode.TestController, flows: Flow[]): void {
    const wanted = new Set<vscode.TestItem>();
    const ensure = (siblings: vscode.TestItemCollection, uri: vscode.Uri): vscode.TestItem => {
      const id = uri.toString();
      const item = siblings.get(id) ?? controller.createTestItem(id, path.basename(uri.fsPath), uri);
      item.sortText = uri.path;
      siblings.add(item);
      wanted.add(item);
      return item;
    };
    const folders = flows.map((flow) => parent(vscode.Uri.parse(flow.uri)));
    const top = commonFolder(folders);
    const childrenOf = (folder: vscode.Uri): vscode.TestItemCollection =>
      folder.path === top || folder.path === "/" ? controller.items : ensure(childrenOf(parent(folder)), folder).children;

    this.tests = new Map();
    for (const flow of flows) {
      const uri = vscode.Uri.parse(flow.uri);
      const item = ensure(childrenOf(parent(uri)), uri);
      item.label = flow.name;
      item.range = new vscode.Range(0, 0, 0, 0);
      item.tags = flow.tags.map((tag) => new vscode.TestTag(tag));
      // It has no description, since a screen reader would be given that in place of the label.
      this.tests.set(item.id, item);
    }
    const prune = (items: vscode.TestItemCollection): void => {
      for (const [id, item] of [...items]) {
        if (wanted.has(item)) prune(item.children);
        else items.delete(id);
      }
    };
    prune(controller.items);
  }
}

function parent(uri: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(uri, "..");
}

function commonFolder(folders: vscode.Uri[]): string {
  let common = folders[0]?.path ?? "/";
  for (const folder of folders) {
    while (common !== "/" && !`${folder.path}/`.startsWith(`${common}/`)) common = path.posix.dirname(common);
  }
  return common;
}
