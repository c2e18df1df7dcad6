<?php

namespace Webscope\Probe;

use Throwable;

/** One request's spans, written as OTLP JSON when it ends. */
final class Recording
{
    private const SERVER = 2;
    private const MOST_SPANS = 2000;
    /** Further runs of a write from one line are only counted, unless they are slow. */
    private const MOST_ALIKE = 20;
    private const SLOW_MS = 10;

    /** The attributes of the request's own span. */
    public array $request = [];

    private array $spans = [];
    private array $alike = [];
    private array $exceptions = [];
    private int $dropped = 0;
    private string $file;

    public function __construct(string $folder, private string $traceId, private string $parentId, private Places $places)
    {
        $this->file = "$folder/$traceId";
    }

    /** Tells Webscope that a trace will come. */
    public function open(): bool
    {
        return @touch("$this->file.part");
    }

    /** Adds a span at the place that is running now. `$details` gives its attributes, if it is kept. */
    public function add(string $name, float $ms, callable $details, string $connection = '', ?array $readWith = null): void
    {
        $place = $this->places->ofCaller();
        $key = "$connection $name ".implode(' ', $place);
        $earlier = $this->alike[$key] ?? [];
        $isFull = count($this->spans) >= self::MOST_SPANS;
        if ($earlier && ($isFull || ($ms < self::SLOW_MS && $this->addsNothing($earlier, $readWith)))) {
            $this->spans[end($earlier)]['runs']++;
            $this->spans[end($earlier)]['ms'] += $ms;
        } elseif ($isFull) {
            $this->dropped++;
        } else {
            $this->alike[$key][] = count($this->spans);
            $this->spans[] = ['name' => $name, 'ms' => $ms, 'runs' => 1, 'end' => microtime(true), 'attributes' => $details() + $place, 'readWith' => $readWith];
        }
    }

    public function effect(string $did, string $what, ?string $content = null): void
    {
        $this->add(self::clip($what, 1000), 0, fn () => ['webscope.effect' => $did, 'webscope.content' => $content ? md5($content) : null]);
    }

    /** Something that has a place of its own, and was not done by the running code. */
    public function finding(string $did, string $what, array $place): void
    {
        $this->spans[] = ['name' => $what, 'ms' => 0, 'runs' => 1, 'end' => microtime(true), 'attributes' => ['webscope.effect' => $did] + $place];
    }

    public function exception(Throwable $thrown, string $message): void
    {
        $attributes = [
            'exception.type' => class_basename($thrown),
            'exception.message' => self::clip($message, 1000),
            'exception.stacktrace' => $this->places->ofException($thrown),
        ];
        // The last one is kept, since that is the one that ended the request.
        $this->exceptions[min(count($this->exceptions), self::MOST_ALIKE)] = ['name' => 'exception', 'attributes' => self::pairs($attributes)];
    }

    public function close(): void
    {
        try {
            $ownId = bin2hex(random_bytes(8));
            $ms = (microtime(true) - $_SERVER['REQUEST_TIME_FLOAT']) * 1000;
            $attributes = $this->request + ['webscope.dropped' => $this->dropped, 'webscope.watches' => 'Laravel'];
            $own = ['spanId' => $ownId, 'parentSpanId' => $this->parentId, 'kind' => self::SERVER, 'events' => $this->exceptions];
            $spans = [$own + $this->span($_SERVER['REQUEST_METHOD'], microtime(true), $ms, $attributes)];
            foreach ($this->spans as $index => $span) {
                $attributes = $span['attributes'] + ['webscope.runs' => $span['runs']];
                $ids = ['spanId' => sprintf('%016x', $index + 1), 'parentSpanId' => $ownId];
                $spans[] = $ids + $this->span(self::clip($span['name'], 1000), $span['end'], $span['ms'], $attributes);
            }
            $json = json_encode(['resourceSpans' => [['scopeSpans' => [['spans' => $spans]]]]], JSON_INVALID_UTF8_SUBSTITUTE);
            if (@file_put_contents("$this->file.part", $json, FILE_APPEND) === strlen($json)) {
                @rename("$this->file.part", "$this->file.json");
            }
        } finally {
            is_file("$this->file.part") && @unlink("$this->file.part");
        }
    }

    public static function clip(string $text, int $length): string
    {
        return strlen($text) > $length ? substr($text, 0, $length).'…' : $text;
    }

    /** Of a read it is enough to know whether its values ever differed. */
    private function addsNothing(array $earlier, ?array $readWith): bool
    {
        if ($readWith === null) {
            return count($earlier) >= self::MOST_ALIKE;
        }
        [$first, $last] = [$this->spans[$earlier[0]]['readWith'], $this->spans[end($earlier)]['readWith']];

        return $readWith === $last || $first !== $last;
    }

    private function span(string $name, float $end, float $ms, array $attributes): array
    {
        return [
            'traceId' => $this->traceId,
            'name' => $name,
            'startTimeUnixNano' => sprintf('%.0F', $end * 1e9 - $ms * 1e6),
            'endTimeUnixNano' => sprintf('%.0F', $end * 1e9),
            'attributes' => self::pairs($attributes),
        ];
    }

    private static function pairs(array $attributes): array
    {
        $pairs = [];
        foreach ($attributes as $key => $value) {
            if ($value !== null) {
                $pairs[] = ['key' => $key, 'value' => [is_int($value) ? 'intValue' : 'stringValue' => (string) $value]];
            }
        }

        return $pairs;
    }
}
