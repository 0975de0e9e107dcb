import type { Metadata } from "next";
import type { ReactNode } from "react";
import "uplot/dist/uPlot.min.css";
import "@/styles/theme.css";
import "@/styles/controls.css";
import "@/styles/shell.css";
import "@/styles/panels.css";
import "@/styles/notes.css";
import "@/styles/machine-code.css";
import "@/styles/results.css";
import "@/styles/trace.css";
import "@/styles/profile.css";
import "@/styles/phone.css";

export const metadata: Metadata = { title: "clplay", description: "An OpenCL playground on your own drivers" };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
