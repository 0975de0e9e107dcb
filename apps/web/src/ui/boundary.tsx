import { messageOf } from "@clplay/protocol";
import { Component, type ReactNode } from "react";
import { Button } from "./button.tsx";
import { Empty, Failure } from "./pieces.tsx";

/** A fault in one pane leaves the others, and the menus that save the user's work, standing. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { problem: messageOf(error) };
  }

  override render() {
    if (this.state.problem === undefined) return this.props.children;
    return (
      <Empty>
        <Failure>This pane could not be shown: {this.state.problem}</Failure>
        <Button onClick={() => this.setState({ problem: undefined })}>Try again</Button>
      </Empty>
    );
  }
}
