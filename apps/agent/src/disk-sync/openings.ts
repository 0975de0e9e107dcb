import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { capturesIn } from "@clplay/engine/project/captures";
import type { Warn } from "@clplay/engine/project/load";
import { ClplayError, type ListedCapture, type Opening, type OpenRequest } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { Workspace, workspaceId } from "./workspace.ts";

const KEPT_OPENINGS = 20;

/** What the user has named on the command line, in this agent or in a later `clplay`, for the page to pick up. */
export class Openings extends EventEmitter<{ opened: [Pick<Opening, "id" | "name">] }> {
  private readonly workspaces = new Map<string, Workspace>();
  /** The captures in named folders, each with its folder's list. One is loaded when it is first asked for. */
  private readonly listed = new Map<string, { captures: ListedCapture[]; open(): Workspace }>();
  private recent: { id: string; open(): Omit<Opening, "id"> }[] = [];

  constructor() {
    super();
    // One listener for each open tab.
    this.setMaxListeners(0);
  }

  add(
    { path, includeFolders = [], prelude, document, fromLink = false, overrides }: OpenRequest,
    warn?: Warn,
  ): string | undefined {
    if (path === undefined)
      return document && this.announce(document.main, () => ({ name: document.main, document, fromLink, overrides }));
    const open = (named: string) => {
      const made = new Workspace(named, includeFolders, warn, this.workspaces.get(workspaceId(named)), prelude);
      this.workspaces.set(made.id, made);
      return made;
    };
    const captures = capturesIn(path).map((one) => ({ ...one, id: workspaceId(resolve(path, one.name)) }));
    for (const { id, name } of captures) this.listed.set(id, { captures, open: () => open(resolve(path, name)) });
    const workspace = open(captures[0] ? resolve(path, captures[0].name) : path);
    return this.announce(workspace.name, () => {
      const opened = workspace.open();
      return { ...opened, overrides: prelude?.length ? { ...overrides, prelude: opened.document.prelude } : overrides };
    });
  }

  /** By its own id or its workspace's; with no id, the latest. */
  get(id?: string): Opening | undefined {
    const workspace = this.findWorkspace(id);
    if (workspace) return { id: workspace.id, ...workspace.open() };
    const entry = this.recent.findLast((opening) => id === undefined || opening.id === id);
    return entry && { id: entry.id, ...entry.open() };
  }

  findWorkspace(id = ""): Workspace | undefined {
    return this.workspaces.get(id) ?? this.listed.get(id)?.open();
  }

  capturesBeside(id: string): ListedCapture[] {
    return this.listed.get(id)?.captures ?? [];
  }

  workspace(id: string): Workspace {
    const workspace = this.findWorkspace(id);
    if (!workspace)
      throw new ClplayError(
        "notFound",
        "These files were not named on this agent's command line. Open them with `clplay FILE` again.",
      );
    return workspace;
  }

  private announce(name: string, open: () => Omit<Opening, "id">): string {
    const id = randomUUID();
    this.recent = [...this.recent, { id, open }].slice(-KEPT_OPENINGS);
    this.emit("opened", { id, name });
    return id;
  }
}
