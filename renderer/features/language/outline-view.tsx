import { useEffect, useState, type KeyboardEvent } from 'react';
import { t } from '../../../protocol/i18n';
import { useDocuments } from '../../editor/documents';
import { openFile, useActiveEditor, useActiveFile } from '../../editor/editors';
import { monaco } from '../../editor/monaco';
import type { TextDocument } from '../../editor/text-document';
import { useLayout } from '../../shell/layout';
import { EmptyState, Icon } from '../../ui/controls';
import { handleListKey, VirtualList } from '../../ui/virtual-list';
import { hasLanguageFeatures, useServer } from './client';
import { documentSymbols } from './symbols';
import './language.css';

export const OUTLINE_TAB = 'outline';
export const OUTLINE_LIST_ID = 'outline-symbols';

const REFRESH_DELAY_MS = 400;
const INDENT_PIXELS = 14;

interface Row {
  symbol: monaco.languages.DocumentSymbol;
  depth: number;
}

const toRows = (symbols: monaco.languages.DocumentSymbol[] = [], depth = 0): Row[] =>
  symbols.flatMap((symbol) => [{ symbol, depth }, ...toRows(symbol.children, depth + 1)]);

const iconOf = (kind: monaco.languages.SymbolKind) =>
  `symbol-${monaco.languages.SymbolKind[kind].replace(/(?<=.)[A-Z]/, '-$&').toLowerCase()}`;

/** Undefined until the first answer. */
function useRows(model: monaco.editor.ITextModel): Row[] | undefined {
  const [rows, setRows] = useState<Row[]>();
  const serverState = useServer(({ status }) => status.state);
  useEffect(() => {
    let timer: number | undefined;
    let asking = new monaco.CancellationTokenSource();
    const stop = () => {
      clearTimeout(timer);
      asking.cancel();
    };
    const refresh = async () => {
      asking = new monaco.CancellationTokenSource();
      const { token } = asking;
      const symbols = await documentSymbols(model, token);
      if (symbols && !token.isCancellationRequested) setRows(toRows(symbols));
    };
    void refresh();
    const listener = model.onDidChangeContent(() => {
      stop();
      timer = window.setTimeout(() => void refresh(), REFRESH_DELAY_MS);
    });
    return () => {
      stop();
      listener.dispose();
    };
  }, [model, serverState]);
  return rows;
}

function SymbolList({ document, rows }: { document: TextDocument; rows: Row[] }) {
  const [selected, setSelected] = useState(-1);
  const { editor } = useActiveEditor();
  useEffect(() => {
    const follow = () => {
      const cursor = editor?.getPosition();
      if (cursor) setSelected(rows.findLastIndex(({ symbol }) => monaco.Range.containsPosition(symbol.range, cursor)));
    };
    follow();
    const listener = editor?.onDidChangeCursorPosition(follow);
    return () => listener?.dispose();
  }, [editor, rows]);

  const open = (index: number) => {
    const name = rows[index]?.symbol.selectionRange;
    if (name) openFile(document.path, { line: name.startLineNumber, column: name.startColumn });
  };
  const onKeyDown = (event: KeyboardEvent) =>
    handleListKey(event, {
      index: selected,
      count: rows.length,
      select: setSelected,
      actions: { Enter: () => open(selected) },
    });
  return (
    <VirtualList
      id={OUTLINE_LIST_ID}
      role="tree"
      aria-label={t`Outline`}
      tabIndex={0}
      rows={rows}
      selectedIndex={selected}
      onKeyDown={onKeyDown}
      rowProps={({ symbol, depth }, index) => ({
        role: 'treeitem',
        'aria-level': depth + 1,

        style: { paddingLeft: 10 + depth * INDENT_PIXELS },
        onClick: () => open(index),
        children: (
          <>
            <Icon name={iconOf(symbol.kind)} className="outline-icon" />
            <span className="truncate">
              {symbol.name}
              <span className="outline-detail">{symbol.detail}</span>
            </span>
          </>
        ),
      })}
    />
  );
}

function DocumentOutline({ document }: { document: TextDocument }) {
  const rows = useRows(document.model);
  if (rows?.length) return <SymbolList document={document} rows={rows} />;
  return (
    <EmptyState icon="symbol-structure" title={rows ? t`Nothing is defined here` : t`Reading the file…`}>
      <p>{t`Kernels, functions and types are listed as you write them.`}</p>
    </EmptyState>
  );
}

export function OutlineView() {
  const path = useActiveFile();
  const document = useDocuments(({ documents }) => documents[path ?? '']);
  // Each refresh has clangd parse the file.
  const isShown = useLayout(({ sidebar, sidebarTab }) => sidebar.visible && sidebarTab === OUTLINE_TAB);
  if (!isShown) return null;
  if (document && hasLanguageFeatures(document.model))
    return <DocumentOutline key={document.model.id} document={document} />;
  return (
    <EmptyState icon="symbol-structure" title={t`No outline`}>
      <p>{t`Open a CUDA, C++ or C file to list what it defines.`}</p>
    </EmptyState>
  );
}
