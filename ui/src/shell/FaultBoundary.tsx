import { Component, type ReactNode } from "react";
import { ErrorState } from "../components/states";

/** Keeps the header when a page fails, as when an upgrade has replaced the files that it asks for. */
export class FaultBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? (
      <ErrorState error={error} retry={() => window.location.reload()} />
    ) : (
      this.props.children
    );
  }
}
