<?php

namespace Webscope\Probe;

use Illuminate\Pipeline\Pipeline;
use ReflectionClass;
use ReflectionFunctionAbstract;
use Throwable;

/** Finds the project's own lines among PHP's frames. Paths start from the app's folder, so they hold in a container. */
final class Places
{
    private const NOT_THE_APPS = '~^(vendor/|storage/|bootstrap/cache/|\.webscope-probe/|public/index\.php$|server\.php$)~';

    private array $files = [];
    private array $lines = [];

    public function __construct(private string $root, private string $compiledViews)
    {
        $this->root = strtr($root, '\\', '/').'/';
        $this->compiledViews = strtr(realpath($compiledViews) ?: "$root/storage/framework/views", '\\', '/').'/';
    }

    /** The innermost project line that is running, and a digest of them all; with none, the package that is. */
    public function ofCaller(): array
    {
        [$library, $innermost, $lines] = [null, [], []];
        foreach (debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS) as $frame) {
            if ($this->fileOf($frame)) {
                $innermost = $innermost ?: $this->ofFrame($frame);
                $lines["$frame[file]:$frame[line]"] = true;

                continue;
            }
            if (! $innermost && ! $library && preg_match('~^(?!Illuminate|Webscope|Symfony)(\w+)\\\\~', $frame['class'] ?? '', $found)) {
                $library = $found[1];
            }
            // Whatever is further out only passed the request on.
            if (($frame['function'] ?? '') === 'runRouteWithinStack' || $this->passesOn($frame)) {
                break;
            }
        }

        return $innermost
            ? $innermost + ['webscope.stack' => md5(implode(' ', array_keys($lines)))]
            : ['webscope.library' => $library === 'App' ? null : $library];
    }

    /** A `path:line` for each project frame, the innermost first. */
    public function ofException(Throwable $thrown): string
    {
        $frames = [['file' => $thrown->getFile(), 'line' => $thrown->getLine()], ...$thrown->getTrace()];

        return implode("\n", array_map(fn ($place) => implode(':', $place), array_filter(array_map([$this, 'ofFrame'], $frames))));
    }

    public function ofCode(ReflectionClass|ReflectionFunctionAbstract $code): array
    {
        return $this->ofFrame(['file' => $code->getFileName() ?: null, 'line' => $code->getStartLine()]);
    }

    public function ofFrame(array $frame): array
    {
        if (! $file = $this->fileOf($frame)) {
            return [];
        }
        $path = $frame['file'];
        $line = str_ends_with($file, '.blade.php') && strtr($path, '\\', '/') !== $this->root.$file
            ? $this->lines["$path:$frame[line]"] ??= $this->bladeLine($path, $frame['line'], $this->root.$file)
            : $frame['line'];

        return ['code.file.path' => $file, 'code.line.number' => $line];
    }

    private function fileOf(array $frame): string
    {
        $path = $frame['file'] ?? null;

        return $path && ! $this->passesOn($frame) ? $this->files[$path] ??= $this->projectFile($path) : '';
    }

    /** A middleware's `$next($request)`, which causes nothing itself. */
    private function passesOn(array $frame): bool
    {
        return ($frame['class'] ?? '') === Pipeline::class
            && str_contains($frame['function'], '{closure')
            && ! str_ends_with($frame['file'] ?? 'Pipeline.php', 'Pipeline.php')
            && $this->projectFile($frame['file']) !== '';
    }

    private function projectFile(string $path): string
    {
        $path = strtr($path, '\\', '/');
        if (str_starts_with($path, $this->compiledViews) && is_file($path)) {
            $ending = file_get_contents($path, offset: max(0, filesize($path) - 600));
            $path = preg_match('~/\*\*PATH (.+) ENDPATH\*\*/~', $ending, $found) ? strtr($found[1], '\\', '/') : '';
        }
        $file = str_starts_with($path, $this->root) ? substr($path, strlen($this->root)) : '';

        return preg_match(self::NOT_THE_APPS, $file) ? '' : $file;
    }

    /** Components and comments move lines, so the compiled line is found again by the expressions in it. 0 when it is not. */
    private function bladeLine(string $compiledFile, int $line, string $sourceFile): int
    {
        [$compiled, $source] = [file($compiledFile), file($sourceFile)];
        preg_match_all('~\$\w+(?:\??->\w+)+|\w+::\w+~', $compiled[$line - 1] ?? '', $found);
        $text = implode($source);
        $marks = array_filter($found[0], fn ($mark) => str_contains($text, $mark));
        $holdsMarks = fn ($candidate) => $marks && ! array_filter($marks, fn ($mark) => ! str_contains($candidate, $mark));
        $candidates = array_keys(array_filter($source, $holdsMarks));
        $before = count(array_filter(array_slice($compiled, 0, $line - 1), $holdsMarks));

        return $candidates ? ($candidates[$before] ?? end($candidates)) + 1 : 0;
    }
}
