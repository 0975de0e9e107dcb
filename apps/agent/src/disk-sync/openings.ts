import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Warn } from "@clplay/engine/project/load";
import { ClplayError, type Opening, type OpenRequest } from "@clplay/protocol";
import { Workspace, workspaceId } from "./workspace.ts";

const KEPT_OPENINGS = 20;

/** What the user has named on the command line, in this agent or in a later `clplay`, for the page to pick up. */
export class Openings extends EventEmitter<{ opened: [Pick<Opening, "id" | "name">] }> {
  private readonly workspaces = new Map<string, Workspace>();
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
    const workspace = new Workspace(path, includeFolders, warn, this.findWorkspace(workspaceId(path)), prelude);
    this.workspaces.set(workspace.id, workspace);
    return this.announce(workspace.name, () => {
      const opened = workspace.open();
      return { ...opened, overrides: prelude?.length ? { ...overrides, prelude: opened.document.prelude } : overrides };
    });
  }

  /** By its own id or its workspace's; with no id, the latest. */
  get(id?: string): Opening | undefined {
    const workspace = this.workspaces.get(id ?? "");
    if (workspace) return { id: workspace.id, ...workspace.open() };
    const entry = this.recent.findLast((opening) => id === undefined || opening.id === id);
    return entry && { id: entry.id, ...entry.open() };
  }

  findWorkspace(id = ""): Workspace | undefined {
    return this.workspaces.get(id);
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
