// What maestro-ls adds to the Language Server Protocol. docs/protocol.md describes each message.
import {
  type Location,
  NotificationType,
  NotificationType0,
  type Position,
  RequestType,
  RequestType0,
  type TextDocumentPositionParams,
  type TextEdit,
} from "vscode-languageclient";

export type Status = "passed" | "failed" | "warned" | "skipped";

export interface Device {
  id: string;
  name: string;
  platform: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface Bounds extends Point {
  width: number;
  height: number;
}

/** The fields of a run's event that the extension reads. */
export interface RunEvent {
  event: "runStart" | "flowStart" | "stepStart" | "stepEnd" | "log" | "flowEnd" | "runEnd";
  name?: string;
  device?: Device;
  title?: string;
  status?: Status;
  durationMs?: number;
  message?: string;
  level?: "info" | "warning" | "error";
  interrupted?: boolean;
}

export interface EventParams {
  runId?: string;
  event: RunEvent;
  /** The flow whose run this is part of. A step that runs alone has none. */
  flow?: string;
  /** Some of the flow is not run, so a pass is not the flow's. */
  partial?: true;
  /** A failed step's message, with its near misses. */
  failure?: string;
  location?: Location;
  /** The including steps, innermost first. */
  stack?: Location[];
}

export interface RunArguments {
  /** Flows, or folders, which run as their config says. */
  uris: string[];
  except?: string[];
  /** Counts from 0. */
  line?: number;
  runId?: string;
}

export interface RunResult {
  status: Status;
  report?: string;
  /** Why the run did not start or broke off. The server has shown it. */
  error?: string;
}

export interface StepArguments {
  uri: string;
  line: number;
}

export interface Flow {
  uri: string;
  name: string;
  tags: string[];
  /** False for a flow that is there to be included. */
  test: boolean;
  /** Its config keeps it out of a run of their folder. */
  leftOut?: true;
}

export interface DeviceParams {
  state: "cold" | "running" | "warm" | "debugging" | "paused";
  device?: Device;
  /** Set while a debugger holds the device, even if the server is running a step on it. */
  debugger?: true;
}

export interface Screen {
  /** Base64. */
  png: string;
  viewport: Bounds;
  /** Those of an open drop-down, which no picture shows. A pick at its point chooses one. */
  options?: (Point & { text: string })[];
}

export interface Matches {
  summary: string;
  matches: Bounds[];
  nearMisses: Bounds[];
}

export interface PickParams extends Point {
  command: string;
  at?: TextDocumentPositionParams;
}

export interface Recorded {
  step: string;
  edit?: TextEdit;
  /** The end of the new step, after the edit. */
  end?: Position;
  /** The device has had the input, so the step is not to be run. */
  done?: boolean;
  /** Variables to give to later runs. An empty one is to be dropped. */
  secrets?: Record<string, string>;
}

export interface Picked extends Recorded {
  bounds: Bounds;
}

/** What a person does to the screen, other than a click. */
export type Input = { text: string } | { key: string } | (Point & ({ scroll: Point } | { dragTo: Point }));

export const flowsRequest = new RequestType<{ using?: string }, Flow[], void>("maestro/flows");
export const devicesRequest = new RequestType0<Device[], void>("maestro/devices");
export const profilesRequest = new RequestType0<string[], void>("maestro/profiles");
export const screenRequest = new RequestType0<Screen | null, void>("maestro/screen");
export const matchRequest = new RequestType<TextDocumentPositionParams, Matches | null, void>("maestro/match");
export const pickRequest = new RequestType<PickParams, Picked | null, void>("maestro/pick");
export const inputRequest = new RequestType<Input & { at: TextDocumentPositionParams }, Recorded | null, void>("maestro/input");

export const eventNotification = new NotificationType<EventParams>("maestro/event");
export const deviceNotification = new NotificationType<DeviceParams>("maestro/device");
export const flowsChangedNotification = new NotificationType0("maestro/flowsChanged");
