import { useState, type ReactNode } from 'react';
import { Button as AriaButton, Tooltip, TooltipTrigger, type ButtonProps } from 'react-aria-components';

/** A codicon, hidden from screen readers. */
export function Icon({ name, className = '' }: { name: string; className?: string }) {
  return <span aria-hidden className={`icon codicon codicon-${name} ${className}`} />;
}

/** One that is disabled while it has the focus keeps it, so that Step Over, say, can be pressed again. */
function BaseButton({ isDisabled, onPress, ...props }: ButtonProps) {
  const [isFocused, setFocused] = useState(false);
  return (
    <AriaButton
      {...props}
      isDisabled={isDisabled && !isFocused}
      aria-disabled={isDisabled || undefined}
      onPress={isDisabled ? undefined : onPress}
      onFocusChange={setFocused}
    />
  );
}

type PressProps = Omit<ButtonProps, 'children' | 'className'>;

export function Button({
  icon,
  primary,
  children,
  ...props
}: PressProps & { icon?: string; primary?: boolean; children: ReactNode }) {
  return (
    <BaseButton {...props} className={primary ? 'button primary' : 'button'}>
      {icon && <Icon name={icon} />}
      {children}
    </BaseButton>
  );
}

/** Gives the react-aria control inside it a tooltip. */
export function WithTooltip({ text, children }: { text: string; children: ReactNode }) {
  return (
    <TooltipTrigger delay={600} closeDelay={0}>
      {children}
      <Tooltip className="tooltip" placement="bottom" offset={4}>
        {text}
      </Tooltip>
    </TooltipTrigger>
  );
}

export function IconButton({ icon, label, ...props }: PressProps & { icon: string; label: string }) {
  return (
    <WithTooltip text={label}>
      <BaseButton {...props} className="icon-button" aria-label={label}>
        <Icon name={icon} />
      </BaseButton>
    </WithTooltip>
  );
}

export function StatusButton({
  icon,
  tooltip,
  children,
  ...props
}: PressProps & { icon?: string; tooltip: string; children: ReactNode }) {
  return (
    <WithTooltip text={tooltip}>
      <BaseButton {...props} className="status-button">
        {icon && <Icon name={icon} />}
        {children}
      </BaseButton>
    </WithTooltip>
  );
}

export function Badge({ children }: { children: ReactNode }) {
  return <span className="badge">{children}</span>;
}

/** A condition that lasts, with buttons as children. */
export function Banner({ icon, text, children }: { icon: string; text: string; children?: ReactNode }) {
  return (
    <div className="banner" role="status">
      <Icon name={icon} />
      <span className="banner-text">{text}</span>
      {children}
    </div>
  );
}

/** What an empty or failed view shows. The children say what to do next. */
export function EmptyState({ icon, title, children }: { icon: string; title: string; children: ReactNode }) {
  return (
    <div className="empty-state">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
