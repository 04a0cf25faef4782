using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Gkekit
{
    // A JSON object, as gke writes and reads them. .NET Standard 2.0 has no library for that without a package.
    internal sealed class Json : Dictionary<string, object?>
    {
        public object? Get(string key) => TryGetValue(key, out object? value) ? value : null;

        public string? Text(string key) => Get(key) as string;

        public double? Number(string key) => Get(key) as double?;

        public List<T>? List<T>(string key) => (Get(key) as List<object?>)?.Cast<T>().ToList();

        public static Json Parse(string line)
        {
            int at = 0;
            return (Json)Read(line, ref at)!;
        }

        public override string ToString() => Write(new StringBuilder(), this).ToString();

        private static StringBuilder Write(StringBuilder text, object? value)
        {
            switch (value)
            {
                case string words:
                    text.Append('"');
                    foreach (char c in words)
                        _ = c is < ' ' or > '~' or '"' or '\\' ? text.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture)) : text.Append(c);
                    return text.Append('"');
                case bool flag:
                    return text.Append(flag ? "true" : "false");
                case Json fields:
                    text.Append('{');
                    foreach (var field in fields) Write(Write(text, field.Key).Append(':'), field.Value).Append(',');
                    return text.Remove(text.Length - 1, fields.Count > 0 ? 1 : 0).Append('}');
                case IEnumerable items:
                    int empty = text.Append('[').Length;
                    foreach (object item in items) Write(text, item).Append(',');
                    return text.Remove(text.Length - 1, text.Length > empty ? 1 : 0).Append(']');
                default:
                    return text.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            }
        }

        // gke writes no space between values.
        private static object? Read(string line, ref int at)
        {
            int start = at++;
            switch (line[start])
            {
                case '{':
                    var fields = new Json();
                    for (; line[at] != '}'; at += line[at] == ',' ? 1 : 0)
                    {
                        string key = (string)Read(line, ref at)!;
                        at++;
                        fields[key] = Read(line, ref at);
                    }
                    at++;
                    return fields;
                case '[':
                    var items = new List<object?>();
                    for (; line[at] != ']'; at += line[at] == ',' ? 1 : 0) items.Add(Read(line, ref at));
                    at++;
                    return items;
                case '"':
                    return ReadText(line, ref at);
            }
            while (line[at] is not (',' or '}' or ']')) at++;
            return line[start] switch
            {
                'n' => null,
                't' or 'f' => line[start] == 't',
                _ => double.Parse(line.Substring(start, at - start), CultureInfo.InvariantCulture),
            };
        }

        private static string ReadText(string line, ref int at)
        {
            var text = new StringBuilder();
            for (char c; (c = line[at++]) != '"'; text.Append(c))
            {
                if (c != '\\') continue;
                c = line[at++];
                if (c == 'u') c = (char)Convert.ToInt32(line.Substring((at += 4) - 4, 4), 16);
                else if ("bfnrt".IndexOf(c) is int escape and >= 0) c = "\b\f\n\r\t"[escape];
            }
            return text.ToString();
        }
    }
}
