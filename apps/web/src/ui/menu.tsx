import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { useUi } from "./context.ts";

export interface MenuItem {
  label: string;
  run(): unknown;
  keys?: string;
  disabled?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
}

export function Menu({ label, items, trigger }: { label?: string; items: MenuItem[]; trigger?: ReactNode }) {
  const { reporting } = useUi();
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        {trigger ?? (
          <Button look="quiet">
            {label}
            <ChevronDown size={12} aria-hidden />
          </Button>
        )}
      </Dropdown.Trigger>
      <Dropdown.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
        {items.map((item) => (
          <Dropdown.Item
            key={item.label}
            className={item.startsGroup ? "menu-item starts-group" : "menu-item"}
            disabled={item.disabled}
            onSelect={reporting(() => item.run())}
          >
            {item.label}
            {item.keys && <kbd aria-hidden>{item.keys}</kbd>}
          </Dropdown.Item>
        ))}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}
