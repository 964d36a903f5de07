import type { KeyboardEvent } from 'react';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { baseName } from '../../paths';
import { displayPath } from '../../shell/workspace';
import { showContextMenu } from '../../ui/context-menu';
import { Button, EmptyState, Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { handleListKey, VirtualList } from '../../ui/virtual-list';
import './problems.css';
import { applyQuickFix } from './quick-fixes';
import { openProblem, useProblems } from './store';

export const PROBLEM_LIST_ID = 'problem-list';

const placeOf = ({ file, line }: Diagnostic) => [displayPath(file) || baseName(file), line].filter(Boolean).join(':');
const asText = (problem: Diagnostic) =>
  [`${placeOf(problem)}: ${problem.severity}: ${problem.message}`, problem.cause, problem.fix]
    .filter(Boolean)
    .join('\n');

export function ProblemList() {
  const { problems, selected } = useProblems();
  if (problems.length === 0) {
    return (
      <EmptyState icon="pass" title={t`No problems`}>
        <p>{t`Errors and warnings are listed here as you type, and after a build.`}</p>
      </EmptyState>
    );
  }
  const onKeyDown = (event: KeyboardEvent) =>
    handleListKey(event, {
      index: selected,
      count: problems.length,
      select: (index) => openProblem(index, { focus: false }),
      actions: { Enter: () => openProblem(selected) },
    });
  const detailed = problems[Math.max(selected, 0)];
  return (
    <div className="problems">
      <VirtualList
        id={PROBLEM_LIST_ID}
        role="listbox"
        aria-label={t`Problems`}
        tabIndex={0}
        rows={problems}
        rowHeight={24}
        selectedIndex={selected}
        onKeyDown={onKeyDown}
        rowProps={(problem, index) => ({
          role: 'option',
          title: problem.message,
          style: { paddingLeft: problem.severity === 'note' ? 32 : 12 },
          onClick: () => openProblem(index),
          onContextMenu: (event) =>
            showContextMenu(event, [
              [
                { title: t`Copy`, run: () => navigator.clipboard.writeText(asText(problem)) },
                { title: t`Copy All`, run: () => navigator.clipboard.writeText(problems.map(asText).join('\n')) },
              ],
            ]),
          children: (
            <>
              <Icon
                name={problem.severity === 'note' ? 'info' : problem.severity}
                className={`severity-${problem.severity}`}
              />
              <span className="truncate">{problem.message.split('\n')[0]}</span>
              <span className="problem-place">{placeOf(problem)}</span>
              <span className="problem-code">{problem.code}</span>
            </>
          ),
        })}
      />
      {detailed && (detailed.fix || detailed.quickFixes || detailed.message.length > 100) && (
        <aside className="problem-details" aria-label={t`Details`} tabIndex={0}>
          <p>{detailed.message}</p>
          {detailed.cause && <p className="muted">{detailed.cause}</p>}
          {detailed.fix && <p className="problem-fix">{detailed.fix}</p>}
          {detailed.quickFixes?.map((fix) => (
            <Button key={fix.title} icon="lightbulb" onPress={() => attempt(() => applyQuickFix(detailed, fix))}>
              {fix.title}
            </Button>
          ))}
        </aside>
      )}
    </div>
  );
}
