import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, encodeText } from './encoding';

const source = (comment) => `#include <stdio.h>\r\n// ${comment}\r\n${'int value = 1;\r\n'.repeat(50)}`;

test.each([
  ['utf-8', false, '计算 é'],
  ['utf-8', true, '计算'],
  ['utf-16le', true, '计算'],
  ['utf-16be', true, '计算'],
  ['utf-16le', false, 'plain'],
  ['gbk', false, '计算'],
  ['gbk', false, '计算每个像素的颜色，然后拷贝回主机'],
  ['gbk', false, '张三 李四'],
  ['gbk', false, '刘洋 陈静 杨勇 黄磊'],
  ['gbk', false, '列'],
  ['big5', false, '計算每個像素的顏色'],
  ['shift_jis', false, '各ピクセルの色を計算する表'],
  ['euc-kr', false, '각 픽셀의 색상을 계산'],
  ['win1251', false, 'вычислить цвет пикселя'],
  ['win1252', false, 'Größe für das Bild'],
  ['win1252', false, '© 2010'],
])('reads %s (BOM %s) and writes the same bytes: %s', async (encoding, addBOM, comment) => {
  const bytes = iconv.encode(source(comment), encoding, { addBOM });
  const decoded = await decodeText(bytes);
  expect(decoded.text).toBe(source(comment));
  expect(Buffer.from(encodeText(decoded.text, decoded))).toEqual(bytes);
});

test.each([
  ['utf-16le', ''],
  ['utf-16be', ''],
  ['utf-16le', '计算'],
  ['utf-16be', '计算'],
])('knows %s by its mark alone: "%s"', async (encoding, text) => {
  expect(await decodeText(iconv.encode(text, encoding, { addBOM: true }))).toEqual({ text, encoding, bom: true });
});

test.each([
  ['gbk', '计算每个像素的颜色'],
  ['gb18030', '计算每个像素的颜色 😀'],
])('names %s only as widely as the text needs', async (encoding, comment) => {
  expect(await decodeText(iconv.encode(source(comment), encoding))).toMatchObject({ encoding });
});

test('any bytes without NUL survive a round trip', async () => {
  const property = fc.asyncProperty(fc.uint8Array({ min: 1, maxLength: 60 }), async (array) => {
    const decoded = await decodeText(Buffer.from(array));
    expect(Buffer.from(encodeText(decoded.text, decoded))).toEqual(Buffer.from(array));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('refuses binary data', async () => {
  const bytes = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, ...Array(60).fill(0), 0xff, 0x80, 3]);
  await expect(decodeText(bytes)).rejects.toMatchObject({ code: 'binary-file' });
});

test('writes nothing that it would refuse to read', () => {
  expect(() => encodeText('a\nb\0', { encoding: 'utf-8', bom: false })).toThrow('Line 2 has a NUL');
});

test('names a character that the encoding cannot hold', () => {
  expect(() => encodeText('a\nb 中', { encoding: 'windows-1252', bom: false })).toThrow('cannot hold "中" on line 2');
});
